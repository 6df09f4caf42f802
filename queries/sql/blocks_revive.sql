DELETE FROM store_blocks WHERE pruned AND hash IN (SELECT key FROM wanted)
