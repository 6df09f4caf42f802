SELECT incident_id, cause, kind, min(title) AS title, CASE WHEN min(app) = max(app) THEN min(app) END AS app,
    arg_max(block, (lost_tokens, key)) AS block, count(*) AS breaks, CAST(sum(lost_tokens) AS BIGINT) AS lost_tokens,
    sum(wasted_usd) AS wasted_usd, printf('%016x', arg_max(key, (lost_tokens, key))) AS break_id
FROM store_breaks
WHERE run = {{bind .}}
GROUP BY incident_id, cause, kind
ORDER BY kind = 'expected', sum(wasted_usd) DESC NULLS LAST, sum(lost_tokens) DESC, incident_id, cause
LIMIT 5
