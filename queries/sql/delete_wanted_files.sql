DELETE FROM store_files WHERE path_key IN (SELECT key FROM wanted)
