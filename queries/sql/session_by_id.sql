SELECT {{template "session columns"}} FROM sessions WHERE session_id = {{bind .}}
