SELECT started_at, calls, hit_rate, baseline_hit_rate, lost_tokens, wasted_usd
FROM regressions WHERE incident_id = {{bind .}} ORDER BY started_at
