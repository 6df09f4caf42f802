package ingest

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// heliconeFormat is the result of Helicone's request query.
var heliconeFormat = format{
	name:       "helicone",
	recognises: func(record gjson.Result) bool { return hasOrLists(record, "request_created_at", "response_status") },
	newReader:  byValue(paged(readHelicone)),
}

func readHelicone(record value) error {
	// An answer from Helicone's own cache names the request that it repeats. No provider saw it.
	if record.count("response_status").n != 200 || strings.Trim(record.text("cache_reference_id"), "0-") != "" {
		return record.passOver()
	}
	c := &Call{
		ID: record.text("request_id"), StartedAt: record.time("request_created_at"), User: record.text("request_user_id"),
		SessionID: record.text("request_properties.Helicone-Session-Id"), Model: record.text("response_model", "request_model"),
		TTFT: record.duration(time.Millisecond, "time_to_first_token"), Latency: record.duration(time.Millisecond, "delay_ms"),
	}
	e := &exchange{request: request{url: record.text("target_url")}}
	e.readBody(record.at("request_body"))
	record.at("response_body").scan(e.response.read)
	if usage := &e.response.usage; !usage.reported() {
		usage.input, usage.output = record.count("prompt_tokens"), record.count("completion_tokens")
		read, written := record.count("prompt_cache_read_tokens"), record.count("prompt_cache_write_tokens")
		switch convention, cached := record.out.options.InputCount, read.n+written.n; {
		case convention == IncludesCached:
			usage.prompt, usage.readInside, usage.writtenInside = usage.input, read, written
		case convention == ExcludesCached || cached == 0 || cached > usage.input.n:
			usage.readOutside, usage.writtenOutside = read, written
		default: // Helicone's own count goes either way
			return errAmbiguousInput(usage.input.n, cached)
		}
	}
	return record.emit(c, e)
}
