WHERE key IN (SELECT key FROM wanted) {{template "period" .}}
