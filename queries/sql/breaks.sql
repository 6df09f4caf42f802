SELECT {{template "break columns"}}
FROM breaks
WHERE true {{template "findings" .}}
ORDER BY wasted_usd DESC NULLS LAST, lost_tokens DESC, started_at, call_id
{{template "limit" .}}
