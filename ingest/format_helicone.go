package ingest

import (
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
	if record.count("response_status").n != 200 {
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
		// Whether Helicone's own prompt count includes the cached tokens varies, so they are not taken from it.
		usage.input, usage.output = record.count("prompt_tokens"), record.count("completion_tokens")
	}
	return record.emit(c, e)
}
