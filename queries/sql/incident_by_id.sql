SELECT {{template "incident columns"}} FROM incidents i WHERE i.incident_id = {{bind .}}
