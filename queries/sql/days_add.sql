{{- /* A record that sums many calls stands for one call in each 50,000 tokens, all alike. */ -}}
INSERT INTO store_days BY NAME
SELECT c.*, coalesce(b.lost_tokens, 0) AS incident_tokens
FROM (
    SELECT date_trunc('day', started_at) AS day, app, model, min(started_at) AS started_at, max(started_at) AS ended_at,
        count(*) AS records, sum(calls) AS calls, sum(uncached_tokens) AS uncached_tokens, sum(cache_read_tokens) AS cache_read_tokens,
        sum(cache_write_tokens) AS cache_write_tokens, sum(cache_write_long_tokens) AS cache_write_long_tokens,
        sum(reads * reads / calls) AS read_squares, sum(reads * prompt / calls) AS read_prompt_products,
        sum(prompt * prompt / calls) AS prompt_squares
    FROM (
        SELECT *, cache_read_tokens::DOUBLE AS reads, reads + uncached_tokens + cache_write_tokens AS prompt,
            CASE WHEN facts & {{.Aggregate}} > 0 THEN greatest(1, floor(prompt / 50000)) ELSE 1 END AS calls
        FROM store_calls WHERE started_at >= {{bind .From}} AND cache_read_tokens IS NOT NULL
    )
    GROUP BY 1, 2, 3
) c LEFT JOIN (
    SELECT date_trunc('day', started_at) AS day, app, model, sum(lost_tokens) AS lost_tokens
    FROM store_breaks WHERE started_at >= {{bind .From}} AND incident_id IS NOT NULL GROUP BY ALL
) b ON b.day = c.day AND b.app IS NOT DISTINCT FROM c.app AND b.model IS NOT DISTINCT FROM c.model
WHERE c.day NOT IN (SELECT day FROM store_days)
