SELECT webhook, incident_id, occasion, max(sent_at) AS sent_at
FROM store_notifications WHERE webhook = {{bind .}}
GROUP BY webhook, incident_id, occasion
