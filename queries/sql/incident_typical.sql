{{- /* The middle break by size among the latest, whose text is the last to be pruned. */ -}}
SELECT call_id
FROM (
    SELECT call_id, row_number() OVER (ORDER BY lost_tokens, call_id) AS place, count(*) OVER () AS total
    FROM (SELECT call_id, lost_tokens FROM breaks WHERE incident_id = {{bind .}} ORDER BY started_at DESC, call_id LIMIT 15) latest
) ranked
WHERE 2 * place IN (total, total + 1)
