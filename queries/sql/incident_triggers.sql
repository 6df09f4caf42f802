{{- /* Unexplained breaks are split into incidents by trigger, so the lead is in how they divide. */ -}}
SELECT split_part(coalesce(triggers, 'none'), ',', 1) AS name, count(*) AS breaks,
    count(*) FILTER (WHERE incident_id = {{bind .IncidentID}}) AS own_breaks
FROM breaks
WHERE incident_id = {{bind .IncidentID}}
{{- if and (eq .Kind "unexplained") .Model}}
    OR (cause = {{bind .Cause}} AND model = {{bind .Model}} AND app {{if .App}}= {{bind .App}}{{else}}IS NULL{{end}})
{{- end}}
GROUP BY split_part(coalesce(triggers, 'none'), ',', 1)
ORDER BY 3 DESC, 2 DESC, 1
