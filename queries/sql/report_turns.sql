SELECT band, count(*) AS calls, CAST(sum(prompt_tokens) AS BIGINT) AS prompt_tokens,
    CAST(sum(cache_read_tokens) AS BIGINT) AS read_tokens, CAST(coalesce(sum(cache_write_tokens), 0) AS BIGINT) AS write_tokens
FROM (
    SELECT CASE{{range $i, $last := .Ends}} WHEN turn <= {{bind $last}} THEN {{$i}}{{end}} ELSE {{len .Ends}} END AS band,
        prompt_tokens, cache_read_tokens, cache_write_tokens
    FROM calls
    WHERE turn IS NOT NULL AND cache_read_tokens IS NOT NULL AND prompt_tokens > 0 {{template "traffic" .Filter}}
) banded
GROUP BY band
ORDER BY band
