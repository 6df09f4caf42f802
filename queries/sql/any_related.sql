SELECT count(*) > 0
FROM (SELECT unnest([key, request_key, thread_key, link_key]) AS key FROM store_calls)
WHERE key IN (SELECT key FROM wanted)
