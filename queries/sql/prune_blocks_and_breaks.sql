DELETE FROM store_blocks WHERE hash NOT IN (SELECT key FROM wanted);
DELETE FROM store_breaks WHERE started_at < {{bind .}}
