WHERE hash IN (SELECT key FROM wanted)
