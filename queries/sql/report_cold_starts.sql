SELECT count(*) AS calls, CAST(coalesce(sum(prompt_tokens), 0) AS BIGINT) AS prompt_tokens, sum(input_cost_usd) AS input_cost_usd
FROM calls
WHERE parent_call_id IS NULL AND cache_read_tokens = 0 {{template "traffic" .}}
    AND call_id NOT IN (SELECT call_id FROM breaks WHERE scope = 'cross-session' {{template "traffic" .}})
