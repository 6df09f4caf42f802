{{- /*
Each measure is a ratio of sums, x over y. Its error comes from how x and y vary between sessions, since the calls of
one session are not independent. Calls with no session are taken a minute at a time.
*/ -}}
WITH units AS (
    SELECT {{template "unit"}} AS unit, count(session_id) AS in_session,
        CAST(sum(cache_read_tokens) AS DOUBLE) AS hit_x, CAST(sum(prompt_tokens) FILTER (WHERE cache_read_tokens IS NOT NULL) AS DOUBLE) AS hit_y,
        1e6 * sum(input_cost_usd) AS cost_x, CAST(sum(prompt_tokens) FILTER (WHERE input_cost_usd IS NOT NULL) AS DOUBLE) AS cost_y,
        CAST(sum(ttft_ms) AS DOUBLE) AS ttft_x, CAST(count(ttft_ms) AS DOUBLE) AS ttft_y, count(*) AS calls
    FROM calls WHERE true {{template "traffic" .}}
    GROUP BY {{template "unit"}}
), broken_units AS (
    SELECT CAST(sum(CASE WHEN {{template "prompt changed"}} THEN lost_tokens ELSE 0 END) AS DOUBLE) AS change_x,
        CAST(sum(lost_tokens) AS DOUBLE) AS change_y
    FROM breaks WHERE true {{template "traffic" .}}
    GROUP BY {{template "unit"}}
)
SELECT *
FROM (
    SELECT CAST(coalesce(sum(calls), 0) AS BIGINT) AS calls, count(*) FILTER (WHERE in_session > 0) AS sessions,
        CAST(coalesce(sum(calls - in_session), 0) AS BIGINT) AS calls_without_session,
        {{template "moments" "hit"}}, {{template "moments" "cost"}}, {{template "moments" "ttft"}}
    FROM units
) c CROSS JOIN (SELECT {{template "moments" "change"}} FROM broken_units) b

{{- define "unit"}}coalesce(session_id, CAST(date_trunc('minute', started_at) AS VARCHAR)){{end}}

{{- define "moments"}}
        count(*) FILTER (WHERE {{.}}_y > 0) AS "{{.}}.n", coalesce(sum({{.}}_x), 0) AS "{{.}}.x", coalesce(sum({{.}}_y), 0) AS "{{.}}.y",
        coalesce(sum({{.}}_x * {{.}}_x), 0) AS "{{.}}.xx", coalesce(sum({{.}}_x * {{.}}_y), 0) AS "{{.}}.xy",
        coalesce(sum({{.}}_y * {{.}}_y), 0) AS "{{.}}.yy"
{{- end}}
