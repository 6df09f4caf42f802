{{- /* A copy without text, in place of an UPDATE, which would hold all the old text in memory. */ -}}
INSERT INTO store_blocks (hash, kind, role, name, size, cut, pruned)
SELECT hash, kind, role, name, size, cut, true FROM store_blocks
WHERE pruned IS NULL AND hash NOT IN (SELECT key FROM wanted)
