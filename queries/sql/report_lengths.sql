-- A session that began before the period has had more turns than it has calls in it.
SELECT band, count(*) AS sessions, CAST(sum(calls) AS BIGINT) AS calls, CAST(coalesce(sum(breaks), 0) AS BIGINT) AS breaks,
    CAST(coalesce(sum(unexpected), 0) AS BIGINT) AS unexpected
FROM (
    SELECT CASE{{range $i, $last := .Ends}} WHEN greatest(c.calls, c.turns) <= {{bind $last}} THEN {{$i}}{{end}} ELSE {{len .Ends}} END AS band,
        c.calls, b.breaks, b.unexpected
    FROM (
        SELECT session_id, count(*) AS calls, coalesce(max(turn), 0) AS turns
        FROM calls WHERE session_id IS NOT NULL AND cache_read_tokens IS NOT NULL {{template "traffic" .Filter}}
        GROUP BY session_id
    ) c LEFT JOIN (
        SELECT session_id, count(*) AS breaks, count(*) FILTER (WHERE kind <> 'expected') AS unexpected
        FROM breaks WHERE true {{template "traffic" .Filter}}
        GROUP BY session_id
    ) b ON b.session_id = c.session_id
) banded
GROUP BY band
ORDER BY band
