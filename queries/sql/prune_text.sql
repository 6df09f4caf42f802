DELETE FROM store_blocks WHERE pruned IS NULL AND hash NOT IN (SELECT key FROM wanted)
