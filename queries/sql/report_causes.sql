SELECT cause, kind, count(*) AS breaks, count(DISTINCT session_id) AS sessions,
    CAST(sum(lost_tokens) AS BIGINT) AS lost_tokens, sum(wasted_usd) AS wasted_usd
FROM breaks WHERE true {{template "traffic" .}}
GROUP BY cause, kind
ORDER BY 6 DESC NULLS LAST, 5 DESC, 1
