SELECT CAST(date_trunc('day', min(started_at)) AS TIMESTAMP) AS day FROM store_calls WHERE run >= {{bind .}}
