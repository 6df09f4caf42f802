SELECT c.calls, c.prompt_tokens, c.cost_usd, c.hit_rate, c.input_usd_per_million, b.breaks, b.lost_tokens, b.prompt_change_share,
    CASE WHEN b.breaks > 0 THEN b.wasted_usd WHEN c.cost_usd IS NOT NULL AND c.hit_rate IS NOT NULL THEN 0 END AS wasted_usd
FROM (
    SELECT count(*) AS calls, CAST(sum(prompt_tokens) AS BIGINT) AS prompt_tokens, sum(cost_usd) AS cost_usd,
        CAST(sum(cache_read_tokens) AS DOUBLE) / nullif(sum(prompt_tokens) FILTER (WHERE cache_read_tokens IS NOT NULL), 0) AS hit_rate,
        1e6 * sum(input_cost_usd) / nullif(sum(prompt_tokens) FILTER (WHERE input_cost_usd IS NOT NULL), 0) AS input_usd_per_million
    FROM calls WHERE true {{template "traffic" .}}
) c CROSS JOIN (
    SELECT count(*) AS breaks, CAST(coalesce(sum(lost_tokens), 0) AS BIGINT) AS lost_tokens, sum(wasted_usd) AS wasted_usd,
        CAST(sum(CASE WHEN {{template "prompt changed"}} THEN lost_tokens ELSE 0 END) AS DOUBLE) / nullif(sum(lost_tokens), 0) AS prompt_change_share
    FROM breaks WHERE true {{template "traffic" .}}
) b
