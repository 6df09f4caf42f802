SELECT action, recorded_at, actor, note, effective_at, fixed_version, muted_until
FROM triage WHERE incident_id = {{bind .}} ORDER BY event_id
