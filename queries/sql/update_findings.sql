UPDATE store_calls SET {{range $i, $column := .}}{{if $i}}, {{end}}{{.}} = findings.{{.}}{{end}}
FROM findings WHERE store_calls.key = findings.key
