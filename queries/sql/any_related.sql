SELECT count(*) > 0
FROM (
    SELECT key FROM store_calls
    UNION ALL SELECT request_key FROM store_calls
    UNION ALL SELECT thread_key FROM store_calls
    UNION ALL SELECT link_key FROM store_calls
)
WHERE key IN (SELECT key FROM wanted)
