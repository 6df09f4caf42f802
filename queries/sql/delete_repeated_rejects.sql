DELETE FROM store_rejects WHERE rowid NOT IN (SELECT min(rowid) FROM store_rejects GROUP BY key)
