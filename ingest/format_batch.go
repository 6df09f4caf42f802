package ingest

import (
	"os"

	"github.com/tidwall/gjson"
)

// batchFormat is the results of an Anthropic or OpenAI batch.
var batchFormat = format{
	name: "batch",
	recognises: func(record gjson.Result) bool {
		return has(record, "custom_id") && (has(record, "result.type") || has(record, "response"))
	},
	newReader: func(path string) reader {
		return valueReader(func(record value) error { return readBatchResult(path, record) })
	},
}

func readBatchResult(path string, record value) error {
	c, e := &Call{Tier: "batch", Facts: Aggregate}, new(exchange)
	record.at("result.message", "response.body").scan(e.response.read)
	if e.response.created == "" { // Anthropic's results have no time
		c.StartedAt = record.out.now
		if info, err := os.Stat(path); err == nil && path != Stdin {
			c.StartedAt = info.ModTime()
		}
	}
	return record.emit(c, e)
}
