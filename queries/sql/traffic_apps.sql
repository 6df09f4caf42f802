SELECT coalesce(app, '') AS name, count(*) AS calls
FROM store_calls
WHERE true {{template "traffic" .}}
GROUP BY ALL
ORDER BY sum(input_cost_usd) DESC NULLS LAST, calls DESC, name
