SELECT {{template "break columns"}} FROM breaks WHERE call_id = {{bind .}}
