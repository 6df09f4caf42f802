SELECT incident_id, step AS started_at, CAST(sum(breaks) AS BIGINT) AS breaks, CAST(sum(lost_tokens) AS BIGINT) AS lost_tokens,
    sum(wasted_usd) AS wasted_usd
FROM (
    SELECT incident_id, CAST(date_trunc({{if .Hourly}}'hour'{{else}}'day'{{end}}, started_at) AS TIMESTAMP) AS step, breaks, lost_tokens, wasted_usd
    FROM {{template "filtered losses" .Filter}}
) s
GROUP BY incident_id, step
