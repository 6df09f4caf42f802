{{- /* In Unix microseconds. An export keeps what it has of the time before, whatever old logs arrive later. */ -}}
INSERT INTO store_meta
SELECT 'pruned_before', epoch_us(max(started_at)) + 1 FROM store_calls WHERE started_at < {{bind .}} HAVING count(*) > 0
