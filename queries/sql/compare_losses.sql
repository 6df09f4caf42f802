SELECT incident_id, cause, min(title) AS title, CASE WHEN min(app) = max(app) THEN min(app) END AS app,
    CAST(sum(lost_tokens) AS BIGINT) AS lost_tokens
FROM (
    SELECT incident_id, cause, title, app, lost_tokens FROM {{template "filtered losses" .}}
    UNION ALL
    SELECT incident_id, cause, title, app, lost_tokens FROM breaks WHERE incident_id IS NULL {{template "traffic" .}}
) l
GROUP BY incident_id, cause
ORDER BY incident_id, cause
