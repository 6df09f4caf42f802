{{- /* Each break of the incident's last 14 days is set against hits of the same model and, within a factor of 1.4, size. */ -}}
WITH timed AS (
    SELECT call_id, model, floor(2 * log2(prompt_tokens)) AS size, ttft_ms, cache_read_tokens, prompt_tokens
    FROM calls WHERE ttft_ms IS NOT NULL AND prompt_tokens > 0 AND app {{if .App}}= {{bind .App}}{{else}}IS NULL{{end}}
        AND started_at BETWEEN {{bind (.LastSeen.AddDate 0 0 -14)}} AND {{bind (.LastSeen.AddDate 0 0 1)}}
), hits AS (
    SELECT model, size, avg(ttft_ms) AS ttft_ms FROM timed WHERE 5 * cache_read_tokens >= 4 * prompt_tokens
    GROUP BY model, size HAVING count(*) >= 3
)
SELECT CASE WHEN count(*) >= 3 THEN avg(t.ttft_ms - h.ttft_ms) END AS added_ms
FROM timed t JOIN hits h ON h.model = t.model AND h.size = t.size
WHERE t.call_id IN (SELECT call_id FROM breaks WHERE incident_id = {{bind .IncidentID}})
