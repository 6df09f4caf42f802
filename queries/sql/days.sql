SELECT coalesce(app, '') AS app, day AS date, coalesce(model, '') AS model, started_at, ended_at, calls,
    uncached_tokens + cache_read_tokens + cache_write_tokens AS prompt, uncached_tokens AS uncached, cache_read_tokens AS read,
    cache_write_tokens AS written, coalesce(cache_write_long_tokens, 0) AS written_long, incident_tokens AS explained,
    read_squares, read_prompt_products AS products, prompt_squares
FROM store_days
ORDER BY app, day, started_at, model
