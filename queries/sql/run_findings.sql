{{- /* Only an incident that someone has triaged can be in another state than open, so only then is the view asked. */ -}}
WITH losses AS (
    SELECT incident_id, run, started_at, cause, kind, {{template "incident title"}} AS title, app, block, 1 AS breaks, lost_tokens,
        wasted_usd, key
    FROM store_breaks
    UNION ALL
    SELECT incident_id, run, started_at, 'regression', 'unexplained', 'hit rate fell', app, NULL, 0, lost_tokens, wasted_usd, NULL
    FROM store_regressions
), findings AS (
    SELECT incident_id, cause, kind, min(title) AS title, CASE WHEN min(app) = max(app) THEN min(app) END AS app,
        arg_max(block, (lost_tokens, key)) AS block, CAST(sum(breaks) AS BIGINT) AS breaks, CAST(sum(lost_tokens) AS BIGINT) AS lost_tokens,
        sum(wasted_usd) AS wasted_usd, printf('%016x', arg_max(key, (lost_tokens, key))) AS break_id, max(started_at) AS last_seen
    FROM losses WHERE run = {{bind .Run}}
    GROUP BY incident_id, cause, kind
), marked AS (
    SELECT f.* EXCLUDE (last_seen), CASE WHEN f.incident_id IS NOT NULL THEN {{if .Triaged}}i.state{{else}}'open'{{end}} END AS state,
        CASE WHEN f.incident_id IS NULL THEN NULL
        {{- if .Triaged}}
            WHEN i.regressed_at <= f.last_seen THEN 'regressed'
            WHEN i.unmuted_by IS NOT NULL THEN 'unmuted'
            WHEN f.incident_id IN (SELECT incident_id FROM store_triage) THEN NULL
        {{- end}}
            WHEN f.incident_id NOT IN (SELECT incident_id FROM losses WHERE run < {{bind .Run}} AND incident_id IS NOT NULL) THEN 'new'
        END AS news
    FROM findings f {{if .Triaged}}LEFT JOIN incidents i USING (incident_id){{end}}
)
FROM marked
ORDER BY news IS NULL, news <> 'regressed', kind = 'expected', wasted_usd DESC NULLS LAST, lost_tokens DESC, incident_id, cause
