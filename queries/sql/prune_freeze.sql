UPDATE store_calls SET frozen = true
WHERE frozen IS NULL AND key IN (
    WITH old AS (SELECT key, call_id FROM store_calls WHERE started_at < {{bind .}})
    SELECT key FROM old
    UNION ALL
    SELECT key FROM store_calls WHERE parent_call_id IN (SELECT call_id FROM old)
    UNION ALL
    SELECT key FROM store_breaks WHERE parent_call_id IN (SELECT call_id FROM old)
)
