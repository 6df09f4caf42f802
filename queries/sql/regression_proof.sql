{{- /* The hit rate has recovered once it is nearer to the baseline than to what it fell to. */ -}}
SELECT r.low_days, c.hit_rate, coalesce(c.hit_rate > r.halfway, false) AS recovered
FROM (
    SELECT count(*) FILTER (WHERE started_at > {{bind .ResolvedAt.UTC}}) AS low_days, avg(hit_rate + baseline_hit_rate) / 2 AS halfway
    FROM regressions WHERE incident_id = {{bind .IncidentID}}
) r CROSS JOIN (
    SELECT CAST(sum(cache_read_tokens) AS DOUBLE) / nullif(sum(prompt_tokens), 0) AS hit_rate
    FROM calls
    WHERE cache_read_tokens IS NOT NULL AND started_at > {{bind .ResolvedAt.UTC}} AND app {{if .App}}= {{bind .App}}{{else}}IS NULL{{end}}
) c
