CHECKPOINT;
ATTACH '{{.Draft}}' AS cachewatch_compact (STORAGE_VERSION 'v1.2.0', BLOCK_SIZE 65536);
COPY FROM DATABASE "{{.Database}}" TO cachewatch_compact;
CHECKPOINT cachewatch_compact;
