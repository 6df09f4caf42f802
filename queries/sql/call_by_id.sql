SELECT {{template "call columns"}} FROM calls WHERE call_id = {{bind .}}
