{{- /* A regression's day counts only if all of it is on this side. */ -}}
SELECT incident_id, cause, min(title) AS title, CASE WHEN min(app) = max(app) THEN min(app) END AS app,
    CAST(sum(lost_tokens) AS BIGINT) AS lost_tokens
FROM (
    SELECT incident_id, cause, title, app, lost_tokens FROM {{template "losses"}} l
    WHERE true {{template "traffic" .}}{{if not .Until.IsZero}} AND ended_at < {{bind .Until.UTC}}{{end}}
    UNION ALL
    SELECT incident_id, cause, title, app, lost_tokens FROM breaks WHERE incident_id IS NULL {{template "traffic" .}}
) l
GROUP BY incident_id, cause
ORDER BY incident_id, cause
