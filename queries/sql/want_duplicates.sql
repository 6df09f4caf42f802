CREATE OR REPLACE TEMP TABLE wanted AS
SELECT key FROM store_calls WHERE key IN (SELECT key FROM wanted)
UNION
SELECT key FROM store_calls WHERE request_key IN (SELECT key FROM wanted)
