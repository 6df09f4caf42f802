{{- /* A day that has fewer calls than it had has been pruned, and its old sums are the better ones. */ -}}
DELETE FROM store_days
WHERE day >= {{bind .}} AND day IN (
    SELECT day
    FROM (SELECT day, sum(records) AS had FROM store_days GROUP BY day)
    JOIN (SELECT date_trunc('day', started_at) AS day, count(cache_read_tokens) AS has FROM store_calls WHERE started_at >= {{bind .}} GROUP BY ALL) USING (day)
    WHERE has >= had
)
