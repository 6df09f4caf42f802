INSERT INTO store_notifications VALUES
{{- range $i, $n := .}}{{if $i}},{{end}}
({{bind .Webhook}}, {{bind .IncidentID}}, {{bind .Occasion}}, {{with .SentAt}}{{bind .UTC}}{{else}}NULL{{end}})
{{- end}}
