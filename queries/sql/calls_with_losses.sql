LEFT JOIN (SELECT key, lost_tokens FROM store_breaks) USING (key)
WHERE true {{template "window" .}}
