{{- /* A whole id sorts before the longer ones that start with it. */ -}}
SELECT DISTINCT subject, id, call_id
FROM (
{{- if eq .Subject "incident"}}
    SELECT 'incident' AS subject, incident_id AS id, CAST(NULL AS VARCHAR) AS call_id FROM incidents
{{- else if eq .Subject "break"}}
    SELECT 'break' AS subject, break_id AS id, call_id FROM breaks
{{- else if eq .Subject "session"}}
    SELECT 'session' AS subject, session_id AS id, CAST(NULL AS VARCHAR) AS call_id FROM calls
{{- else}}
    SELECT 'call' AS subject, call_id AS id, call_id FROM calls
{{- end}}
)
WHERE starts_with(id, {{bind .Prefix}})
ORDER BY id
LIMIT 4
