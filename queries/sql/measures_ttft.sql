{{- /* Percentiles from a running count, since DuckDB and Trino share no function for them. */ -}}
SELECT broke, CAST(max(total) AS BIGINT) AS calls, min(ttft_ms) FILTER (WHERE 2 * running >= total) AS median_ms,
    min(ttft_ms) FILTER (WHERE 100 * running >= 95 * total) AS p95_ms
FROM (
    SELECT broke, ttft_ms, sum(count(*)) OVER (PARTITION BY broke ORDER BY ttft_ms) AS running,
        sum(count(*)) OVER (PARTITION BY broke) AS total
    FROM (
        SELECT b.call_id IS NOT NULL AS broke, c.ttft_ms
        FROM (SELECT call_id, ttft_ms, cache_read_tokens FROM calls WHERE ttft_ms IS NOT NULL {{template "traffic" .}}) c
        LEFT JOIN (SELECT call_id FROM breaks WHERE true {{template "traffic" .}}) b ON b.call_id = c.call_id
        WHERE b.call_id IS NOT NULL OR c.cache_read_tokens > 0
    ) timed
    GROUP BY broke, ttft_ms
) counted
GROUP BY broke
