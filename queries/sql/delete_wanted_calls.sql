DELETE FROM store_breaks WHERE key IN (SELECT key FROM wanted);
DELETE FROM store_calls WHERE key IN (SELECT key FROM wanted);
