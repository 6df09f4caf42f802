package ingest

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// otlpFormat is OpenTelemetry's JSON, as the collector's file exporter writes it: spans, or log events.
var otlpFormat = format{
	name: "otlp",
	recognises: func(record gjson.Result) bool {
		return has(record, "resourceSpans") || has(record, "resourceLogs") || has(record, "resource_spans")
	},
	newReader: byValue(readOTLP),
}

// signal is a span or a log event.
type signal struct {
	value
	attributes attributes
	resource   attributes
	scope      string
	parent     *signal
	wraps      bool // a child span reports the same call
}

func readOTLP(record value) error {
	signals := signalsOf(record)
	// The conventions put cached tokens inside the input count. Some instrumentations do not, and then show it.
	exclusive := map[string]bool{"opentelemetry.instrumentation.bedrock": true}
	for _, s := range signals {
		if !s.isModelCall() {
			continue
		}
		own := s.tokens()
		exclusive[s.scope] = exclusive[s.scope] || own.read.n+own.written.n > own.input.n
		if outer := s.parent; outer != nil && outer.isModelCall() && own.input.known && outer.tokens().input == own.input {
			outer.wraps = true
		}
	}
	record.err = nil // each signal answers for its own values
	for _, s := range signals {
		s.readAlone(func(value) error {
			switch {
			case s.isClaudeCodeCall():
				return s.readClaudeCode()
			case s.isModelCall() && !s.wraps:
				return s.readModelCall(exclusive[s.scope])
			}
			return nil
		})
	}
	return nil
}

func signalsOf(record value) (signals []*signal) {
	spans := map[string]*signal{}
	for resource := range record.at("resourceSpans", "resourceLogs", "resource_spans").items() {
		shared := attributesOf(resource.at("resource"))
		for scope := range resource.at("scopeSpans", "scopeLogs", "scope_spans").items() {
			name := scope.text("scope.name")
			for item := range scope.at("spans", "logRecords").items() {
				s := &signal{value: item, attributes: attributesOf(item), resource: shared, scope: name}
				signals, spans[s.spanKey("spanId", "span_id")] = append(signals, s), s
			}
		}
	}
	delete(spans, "")
	for _, s := range signals {
		if parent := spans[s.spanKey("parentSpanId", "parent_span_id")]; parent != s {
			s.parent = parent
		}
	}
	return signals
}

func (s *signal) spanKey(names ...string) string {
	if id := s.text(names...); id != "" {
		return s.text("traceId", "trace_id") + "-" + id
	}
	return ""
}

// deepestSpan bounds the walk up a trace, whose links may form a ring.
const deepestSpan = 64

// inherited returns an attribute of the signal, or of the nearest span around it that has one.
func (s *signal) inherited(names ...string) string {
	for at, depth := s, 0; at != nil && depth < deepestSpan; at, depth = at.parent, depth+1 {
		if text := at.attributes.at(names...).text(); text != "" {
			return text
		}
	}
	return s.resource.at(names...).text()
}

// isModelCall leaves out agent and chain spans, which repeat their children's totals.
func (s *signal) isModelCall() bool {
	switch s.attributes.at("openinference.span.kind", "gen_ai.operation.name", "llm.request.type").Str {
	case "LLM", "chat", "generate_content", "text_completion", "completion":
		return true
	case "":
		return s.attributes.at("gen_ai.request.model").present() && s.tokens().output.known
	}
	return false
}

type spanTokens struct{ input, read, written, output count }

func (s *signal) tokens() spanTokens {
	a := s.attributes
	return spanTokens{
		input: a.at("gen_ai.usage.input_tokens", "llm.token_count.prompt", "gen_ai.usage.prompt_tokens").count(),
		read: a.at("gen_ai.usage.cache_read.input_tokens", "llm.token_count.prompt_details.cache_read",
			"gen_ai.usage.cache_read_input_tokens", "gen_ai.usage.input_tokens.cached", "ai.usage.cachedInputTokens").count(),
		written: a.at("gen_ai.usage.cache_write.input_tokens", "gen_ai.usage.cache_creation.input_tokens",
			"llm.token_count.prompt_details.cache_write", "gen_ai.usage.cache_creation_input_tokens").count(),
		output: a.at("gen_ai.usage.output_tokens", "llm.token_count.completion", "gen_ai.usage.completion_tokens").count(),
	}
}

func (s *signal) readModelCall(exclusive bool) error {
	a, t := s.attributes, s.tokens()
	if !t.input.known {
		return s.passOver()
	}
	c := s.call()
	c.ID = cmp.Or(a.at("gen_ai.response.id").text(), a.at("output.value").unquoted().text("id"), s.spanKey("spanId", "span_id"))
	c.Model = a.at("gen_ai.response.model", "llm.model_name", "gen_ai.request.model").text()
	c.Thread = s.inherited("gen_ai.agent.id", "gen_ai.agent.name")
	address := a.at("server.address").text()
	if !strings.Contains(address, "://") { // some put the whole URL here
		address = "//" + address
	}
	(&request{url: address}).fill(c)
	c.TTFT = a.at("gen_ai.response.time_to_first_chunk").duration(time.Second)
	c.Prompt = s.prompt()
	if !exclusive {
		t.input.n -= t.read.n + t.written.n
	}
	c.Usage = disjointUsage(t.input, t.read, t.written, t.output)
	return s.add(c)
}

// call holds what every convention writes in the same way.
func (s *signal) call() *Call {
	c := &Call{
		StartedAt: s.time("startTimeUnixNano", "start_time_unix_nano", "timeUnixNano", "observedTimeUnixNano"),
		SessionID: s.inherited("gen_ai.conversation.id", "session.id", "traceloop.association.properties.session_id"),
		User:      s.inherited("user.id", "traceloop.association.properties.user_id"),
		Version:   s.resource.at("service.version").text(),
	}
	if app := s.resource.at("service.name").text(); !strings.HasPrefix(app, "unknown_service") {
		c.App = app
	}
	c.Latency = elapsed(c.StartedAt, s.time("endTimeUnixNano", "end_time_unix_nano"))
	c.setLabel("environment", s.resource.at("deployment.environment.name", "deployment.environment").text())
	return c
}

func (s *signal) isClaudeCodeCall() bool {
	name := s.at("body.stringValue", "name").Str
	return name == "claude_code.api_request" || name == "claude_code.llm_request" ||
		(strings.HasPrefix(s.scope, "com.anthropic.claude_code") && s.attributes.at("event.name").Str == "api_request")
}

// readClaudeCode knows a call by its request id, under which it joins the same call from a transcript.
func (s *signal) readClaudeCode() error {
	a, c := s.attributes, s.call()
	if !a.at("input_tokens").present() {
		return s.passOver()
	}
	c.App, c.Model, c.RequestID = claudeCodeApp, a.at("model").text(), a.at("request_id").text()
	c.Thread = cmp.Or(a.at("agent_id").text(), claudeCodeThread(a.at("query_source").text()))
	c.Usage = disjointUsage(a.at("input_tokens").count(), a.at("cache_read_tokens").count(),
		a.at("cache_creation_tokens").count(), a.at("output_tokens").count())
	c.TTFT = a.at("ttft_ms").duration(time.Millisecond)
	if a.at("speed").Str == "fast" {
		c.Tier = "fast"
	}
	if isEvent := !s.at("startTimeUnixNano", "start_time_unix_nano").present(); isEvent { // written when the call ends
		c.Latency = a.at("duration_ms").duration(time.Millisecond)
		c.StartedAt = cmp.Or(a.at("event.timestamp").time(), c.StartedAt).Add(-c.Latency)
	}
	return s.add(c)
}
