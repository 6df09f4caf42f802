{{- /* An application's latest calls, newest first, as far as the limits go. The newest is always one of them. */ -}}
SELECT key, started_at
FROM (
    SELECT key, started_at, parts FROM store_calls
    WHERE true {{template "traffic" .Filter}}{{if not .App}} AND app IS NULL{{end}}
    ORDER BY started_at DESC, key LIMIT {{.Calls}}
)
QUALIFY coalesce(sum(parts) OVER (ORDER BY started_at DESC, key ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) <= {{.Parts}}
ORDER BY started_at DESC, key
