{{- /* The first time at which the calls since From pass a limit, or null. */ -}}
SELECT min(started_at)
FROM (
    SELECT started_at, count(*) OVER so_far AS calls, sum(parts) OVER so_far AS parts
    FROM (SELECT started_at, parts FROM store_calls WHERE started_at >= {{bind .From}} ORDER BY started_at LIMIT {{.Calls}} + 1)
    WINDOW so_far AS (ORDER BY started_at)
)
WHERE calls > {{.Calls}} OR parts > {{.Parts}}
