WHERE true {{template "window" .}}
