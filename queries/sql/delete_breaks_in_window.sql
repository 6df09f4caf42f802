DELETE FROM store_breaks
WHERE key IN (SELECT key FROM store_calls WHERE frozen IS NULL {{template "window" .}})
