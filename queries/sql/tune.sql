{{- /* DuckDB spins while it waits for its own threads, so it gets only one while the cores are busy parsing.
Each commit adds a row group. Small ingests may come every minute, so they merge the groups that they leave. */ -}}
{{if .Parsing}}SET threads = 1{{else}}RESET threads{{end}};
SET max_vacuum_tasks = {{if .Small}}4{{else}}0{{end}}
