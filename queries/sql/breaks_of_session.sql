SELECT {{template "break columns"}} FROM breaks WHERE session_id = {{bind .}} ORDER BY started_at, call_id
