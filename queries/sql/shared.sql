{{- /* Conditions that several queries share. Each starts with AND. */ -}}

{{define "period"}}
{{- if not .Since.IsZero}} AND started_at >= {{bind .Since.UTC}}{{end}}
{{- if not .Until.IsZero}} AND started_at < {{bind .Until.UTC}}{{end}}
{{- end}}

{{define "traffic"}}
{{- template "period" .}}
{{- if .App}} AND app = {{bind .App}}{{end}}
{{- if .Version}} AND app_version = {{bind .Version}}{{end}}
{{- if .Model}} AND strpos(lower(model), lower({{bind .Model}})) > 0{{end}}
{{- if .Session}} AND starts_with(session_id, {{bind .Session}}){{end}}
{{- end}}

{{define "findings"}}
{{- template "traffic" .}}
{{- if .Cause}} AND cause = {{bind .Cause}}{{end}}
{{- if .Kind}} AND kind = {{bind .Kind}}{{end}}
{{- if .Incident}} AND starts_with(incident_id, {{bind .Incident}}){{end}}
{{- end}}

{{define "window"}} AND started_at >= {{bind .From}}{{if not .Until.IsZero}} AND started_at < {{bind .Until}}{{end}}{{end}}

{{define "limit"}}{{if gt .Limit 0}} LIMIT {{.Limit}}{{end}}{{end}}

{{- /* The columns of Call and Break. */}}

{{define "call columns" -}}
call_id, session_id, parent_call_id, started_at, app, app_version, model, uncached_tokens, cache_read_tokens,
    cache_write_tokens, prompt_tokens, output_tokens, cost_usd, ttft_ms, source, request_id, has_body
{{- end}}

{{define "break columns" -}}
break_id, call_id, parent_call_id, session_id, started_at, app, app_version, model, scope, cause, kind, title, summary,
    location, block, field, byte_offset, evidence, caveat, triggers, diagnosis, agreement, secondary, gap_ms,
    expected_tokens, lost_tokens, wasted_usd, incident_id
{{- end}}

{{define "session columns" -}}
session_id, app, started_at, ended_at, calls, hit_rate, breaks, lost_tokens, wasted_usd, prompt_tokens, cost_usd
{{- end}}

{{- /* What incidents are made of: breaks, and the days of regressions. */}}

{{define "losses" -}}
(
    SELECT incident_id, started_at, started_at AS ended_at, session_id, app, app_version, model, cause, kind, location,
        block, {{template "incident title"}} AS title, 1 AS breaks, lost_tokens, wasted_usd
    FROM breaks WHERE incident_id IS NOT NULL
    UNION ALL
    SELECT incident_id, started_at, ended_at, NULL, app, NULL, NULL, 'regression', 'unexplained', NULL,
        NULL, 'hit rate fell', 0, lost_tokens, wasted_usd
    FROM regressions
)
{{- end}}

{{- /* Unexplained incidents differ only in trigger and model, so their titles name those. */}}

{{define "incident title" -}}
CASE WHEN kind = 'unexplained' AND coalesce(triggers, model) IS NOT NULL
    THEN title || ': ' || concat_ws(', ', nullif(split_part(triggers, ',', 1), ''), model) ELSE title END
{{- end}}

{{- /* The losses that a Filter lets through. A regression's day counts if any of it is in the period. */}}

{{define "filtered losses" -}}
{{template "losses"}} l WHERE true {{template "findings" .AtAnyTime}}
{{- if not .Since.IsZero}} AND ended_at >= {{bind .Since.UTC}}{{end}}
{{- if not .Until.IsZero}} AND started_at < {{bind .Until.UTC}}{{end}}
{{- end}}

{{- /*
Whether app_version came before fixed_version. Versions are ordered by their numbers, and a pre-release comes before its
release. Commit hashes and names have no order, so one of those is older if it was seen (version_seen) before the fix.
*/}}

{{define "predates the fix" -}}
coalesce(CASE
    WHEN {{template "has no order" "app_version"}} OR {{template "has no order" "fixed_version"}}
        THEN NOT starts_with(app_version, fixed_version) AND NOT starts_with(fixed_version, app_version) AND version_seen <= effective_at
    WHEN {{template "release numbers" "app_version"}} <> {{template "release numbers" "fixed_version"}}
        THEN {{template "release numbers" "app_version"}} < {{template "release numbers" "fixed_version"}}
    ELSE {{template "release" "app_version"}} <> lower(app_version)
        AND ({{template "release" "fixed_version"}} = lower(fixed_version) OR {{template "numbers" "app_version"}} < {{template "numbers" "fixed_version"}})
END, false)
{{- end}}

{{define "has no order"}}regexp_extract(lower({{.}}), '^[^0-9]+$|^[0-9a-f]{7,}$') = lower({{.}}) AND try_cast({{.}} AS DECIMAL(38)) IS NULL{{end}}
{{define "release"}}regexp_replace(lower({{.}}), '[-.](alpha|beta|rc|pre|dev|snapshot)[-.0-9]*$|rc[0-9]+$', ''){{end}}
{{define "numbers"}}CAST(regexp_extract_all({{.}}, '[0-9]+') AS DOUBLE ARRAY){{end}}
{{define "release numbers"}}CAST(regexp_extract_all({{template "release" .}}, '[0-9]+') AS DOUBLE ARRAY){{end}}

{{define "incident columns" -}}
i.incident_id, i.state, i.cause, i.kind, i.location, i.block, i.title, i.app, i.model, i.first_seen, i.last_seen, i.breaks,
    i.sessions, i.lost_tokens, i.wasted_usd, i.resolved_at, i.fixed_version, i.regressed_at, i.muted_until, i.unmuted_by
{{- end}}

{{- /* Whether a break's cause is a change to the text of the prompt. */}}

{{define "prompt changed" -}}
kind = 'fault' AND cause NOT IN ('model-switch', 'routing', 'uncached', 'compaction', 'parameter', 'breakpoint', 'race')
{{- end}}
