DELETE FROM store_calls WHERE started_at < {{bind .}}
