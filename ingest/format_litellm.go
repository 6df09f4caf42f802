package ingest

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// liteLLMFormat is LiteLLM's standard logging payload, its spend logs, or what a custom callback usually writes.
var liteLLMFormat = format{
	name: "litellm",
	recognises: func(record gjson.Result) bool {
		return has(record, "call_type", "response_cost") || hasOrLists(record, "call_type", "spend", "request_id") ||
			has(record, "start_time", "end_time", "messages", "response")
	},
	newReader: byValue(paged(readLiteLLM)),
}

func readLiteLLM(record value) error {
	// cache_hit is LiteLLM's own cache of answers: no provider saw the request.
	hit := strings.ToLower(record.text("cache_hit"))
	if hit == "true" || hit == "t" || record.text("status") == "failure" || strings.Contains(record.text("call_type"), "embedding") {
		return record.passOver()
	}
	metadata := record.at("metadata").unquoted()
	c := &Call{
		ID: record.text("id", "request_id"), StartedAt: record.time("startTime", "start_time", "timestamp"),
		Model: record.text("model"), User: record.text("end_user", "user"),
		SessionID: metadata.text("session_id", "requester_metadata.session_id"),
		Route:     Route{Deployment: record.text("model_id")},
	}
	c.Latency = elapsed(c.StartedAt, record.time("endTime", "end_time"))
	if wait := elapsed(c.StartedAt, record.time("completionStartTime")); wait < c.Latency { // equal unless it streamed
		c.TTFT = wait
	}
	c.setLabel("key_alias", metadata.text("user_api_key_alias"))
	c.setLabel("team", metadata.text("user_api_key_team_alias"))

	e := &exchange{request: request{url: record.text("api_base"), agent: record.text("user_agent")}}
	e.readLiteLLMBody(record)
	if e.request.prompt == nil {
		// LiteLLM makes these up for each call unless the client sends one, so a body is the better guide.
		c.SessionID = cmp.Or(c.SessionID, record.text("session_id", "trace_id"))
	}
	e.readLiteLLMUsage(record, metadata)
	return record.emit(c, e)
}

func (e *exchange) readLiteLLMBody(record value) {
	if e.readBody(record.at("raw_request")); e.request.prompt != nil {
		return
	}
	// Postgres reorders the keys of a stored request, and LiteLLM translates it before the provider sees it.
	stored := record.at("proxy_server_request").unquoted()
	if e.request.prompt = normalised(stored); e.request.prompt == nil {
		parameters := record.at("model_parameters").unquoted()
		e.request.prompt = rebuild(parameters.at("system"), parameters.at("tools"), record.at("messages").unquoted())
	}
}

func (e *exchange) readLiteLLMUsage(record, metadata value) {
	record.at("response").unquoted().scan(e.response.read)
	usage := &e.response.usage
	if kept := metadata.at("usage_object"); kept.at("prompt_tokens", "input_tokens").present() {
		*usage = wireUsage{serverTools: usage.serverTools}
		kept.scan(usage.read)
	}
	if !usage.reported() {
		metadata.at("additional_usage_values").scan(usage.read)
		usage.prompt, usage.output = record.count("prompt_tokens", "input_tokens"), record.count("completion_tokens", "output_tokens")
	}
}
