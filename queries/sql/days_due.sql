SELECT EXISTS (FROM store_days) OR coalesce(date_diff('day', min(started_at), max(started_at)) + 1 >= {{.}}, false) AS due FROM store_calls
