SELECT min(started_at) AS first_call, max(started_at) AS last_call FROM calls WHERE true {{template "traffic" .}}
