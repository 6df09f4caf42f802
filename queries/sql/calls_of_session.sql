SELECT {{template "call columns"}} FROM calls WHERE session_id = {{bind .}} ORDER BY started_at, prompt_tokens, call_id
