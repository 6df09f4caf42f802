SELECT b.session_id, min(c.app) AS app, min(c.started_at) AS started_at, max(c.started_at) AS ended_at, count(*) AS calls,
    CAST(sum(c.cache_read_tokens) AS DOUBLE) / nullif(sum(c.prompt_tokens) FILTER (WHERE c.cache_read_tokens IS NOT NULL), 0) AS hit_rate,
    b.breaks, b.lost_tokens, b.wasted_usd, CAST(sum(c.prompt_tokens) AS BIGINT) AS prompt_tokens, sum(c.cost_usd) AS cost_usd
FROM (
    SELECT session_id, app, started_at, cache_read_tokens, prompt_tokens, cost_usd FROM calls WHERE true {{template "traffic" .}}
) c JOIN (
    SELECT session_id, count(*) AS breaks, CAST(sum(lost_tokens) AS BIGINT) AS lost_tokens, sum(wasted_usd) AS wasted_usd
    FROM breaks WHERE session_id IS NOT NULL {{template "traffic" .}}
    GROUP BY session_id
    ORDER BY 4 DESC NULLS LAST, 3 DESC, 1 {{template "limit" .}}
) b ON b.session_id = c.session_id
GROUP BY b.session_id, b.breaks, b.lost_tokens, b.wasted_usd
ORDER BY b.wasted_usd DESC NULLS LAST, b.lost_tokens DESC, b.session_id
