CREATE OR REPLACE TEMP TABLE findings AS SELECT key{{range .}}, {{.}}{{end}} FROM store_calls LIMIT 0
