WHERE options = {{bind .}}
