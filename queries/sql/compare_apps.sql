SELECT coalesce(app, '') AS app, coalesce(app_version, '') AS version
FROM calls WHERE true {{template "traffic" .}}
GROUP BY app, app_version
ORDER BY max(started_at) DESC, 1, 2
