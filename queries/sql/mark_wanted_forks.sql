UPDATE store_breaks
SET triggers = array_to_string(
    list_filter(['resume', 'upgrade', 'fork', 'user-turn'], lambda name: name = 'fork' OR contains(triggers, name)), ',')
WHERE scope = 'session' AND key IN (SELECT key FROM wanted)
