SELECT app, app_version, model, CAST(sum(calls) AS BIGINT) AS calls,
    CAST(sum(without_body) AS BIGINT) AS without_body, CAST(sum(without_counts) AS BIGINT) AS without_counts,
    CAST(sum(without_price) AS BIGINT) AS without_price,
    CAST(coalesce(sum(read_tokens), 0) AS BIGINT) AS read_tokens, CAST(coalesce(sum(counted_tokens), 0) AS BIGINT) AS counted_tokens,
    sum(input_cost_usd) AS input_cost_usd,
    CAST(sum(breaks) AS BIGINT) AS breaks, CAST(sum(lost_tokens) AS BIGINT) AS lost_tokens, sum(wasted_usd) AS wasted_usd
FROM (
    SELECT app, app_version, model, count(*) AS calls, count(*) FILTER (WHERE NOT has_body) AS without_body,
        count(*) - count(cache_read_tokens) AS without_counts,
        count(*) FILTER (WHERE input_cost_usd IS NULL AND prompt_tokens IS NOT NULL) AS without_price,
        sum(cache_read_tokens) FILTER (WHERE prompt_tokens IS NOT NULL) AS read_tokens,
        sum(prompt_tokens) FILTER (WHERE cache_read_tokens IS NOT NULL) AS counted_tokens,
        sum(input_cost_usd) AS input_cost_usd, 0 AS breaks, 0 AS lost_tokens, CAST(NULL AS DOUBLE) AS wasted_usd
    FROM calls WHERE true {{template "traffic" .}}
    GROUP BY app, app_version, model
    UNION ALL
    SELECT app, app_version, model, 0, 0, 0, 0, 0, 0, NULL, count(*), sum(lost_tokens), sum(wasted_usd)
    FROM breaks WHERE true {{template "traffic" .}}
    GROUP BY app, app_version, model
) halves
GROUP BY app, app_version, model
ORDER BY app, app_version, model
