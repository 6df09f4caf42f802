SELECT coalesce(app, '') AS app, CAST(date_trunc('day', started_at) AS TIMESTAMP) AS started_at, run FROM store_regressions
