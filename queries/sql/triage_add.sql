{{- /* A mute accepts the cost of the worst day in the incident's last week, so that ordinary ups and downs do not end it. */ -}}
INSERT INTO store_triage BY NAME
SELECT (SELECT coalesce(max(event_id), 0) + 1 FROM store_triage) AS event_id, {{bind (print .Action)}} AS action,
    {{bind .RecordedAt.UTC}} AS recorded_at, {{bind .Actor}} AS actor,
    {{- with .Note}} {{bind .}} AS note,{{end}}
    {{- with .EffectiveAt}} {{bind .UTC}} AS effective_at,{{end}}
    {{- with .FixedVersion}} {{bind .}} AS fixed_version,{{end}}
    {{- with .MutedUntil}} {{bind .UTC}} AS muted_until,{{end}}
    {{- if eq .Action "mute"}} daily_usd, daily_tokens,{{end}}
    {{- with .Incident}}
    {{bind .IncidentID}} AS incident_id, {{bind .Cause}} AS cause, {{bind .Kind}} AS kind, {{bind .Location}} AS location,
    {{bind .Title}} AS title, {{bind .App}} AS app, {{bind .FirstSeen}} AS first_seen, {{bind .LastSeen}} AS last_seen
    {{- end}}
FROM (
    SELECT max(wasted_usd) AS daily_usd, max(lost_tokens) AS daily_tokens
    FROM (
        SELECT sum(wasted_usd) AS wasted_usd, sum(lost_tokens) AS lost_tokens
        FROM {{template "losses"}} WHERE incident_id = {{bind .Incident.IncidentID}} AND started_at >= {{bind .WeekAgo}}
        GROUP BY date_trunc('day', started_at)
    )
)
