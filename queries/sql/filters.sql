{{- /* Conditions that several queries share. Each starts with AND. */ -}}

{{define "period"}}
{{- if not .Since.IsZero}} AND started_at >= {{bind .Since.UTC}}{{end}}
{{- if not .Until.IsZero}} AND started_at < {{bind .Until.UTC}}{{end}}
{{- end}}

{{define "traffic"}}
{{- template "period" .}}
{{- if .App}} AND app = {{bind .App}}{{end}}
{{- if .Version}} AND app_version = {{bind .Version}}{{end}}
{{- if .Model}} AND strpos(lower(model), lower({{bind .Model}})) > 0{{end}}
{{- if .Session}} AND strpos(session_id, {{bind .Session}}) = 1{{end}}
{{- end}}

{{define "findings"}}
{{- template "traffic" .}}
{{- if .Cause}} AND cause = {{bind .Cause}}{{end}}
{{- if .Kind}} AND kind = {{bind .Kind}}{{end}}
{{- if .Incident}} AND strpos(incident_id, {{bind .Incident}}) = 1{{end}}
{{- end}}

{{define "window"}} AND started_at >= {{bind .From}}{{if not .Until.IsZero}} AND started_at < {{bind .Until}}{{end}}{{end}}

{{define "limit"}}{{if gt .Limit 0}} LIMIT {{.Limit}}{{end}}{{end}}
