package ingest

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cachewatch/cachewatch/prompt"
)

// attributes are OpenTelemetry's, with their typed wrappers taken off.
type attributes struct {
	byName map[string]value
	*document
}

func attributesOf(owner value) attributes {
	a := attributes{map[string]value{}, owner.document}
	for pair := range owner.at("attributes").items() {
		a.byName[pair.Get("key").Str] = owner.holding(plainJSON(pair.at("value"), 0))
	}
	return a
}

// deepestAttribute bounds the work on nested lists, each level of which is scanned again.
const deepestAttribute = 32

func plainJSON(typed value, depth int) string {
	for kind, inner := range typed.members() {
		var parts []string
		switch {
		case depth == deepestAttribute:
		case kind == "arrayValue" || kind == "array_value":
			for item := range inner.at("values").items() {
				parts = append(parts, plainJSON(item, depth+1))
			}
			return jsonArray(parts)
		case kind == "kvlistValue" || kind == "kvlist_value":
			for pair := range inner.at("values").items() {
				parts = append(parts, pair.Get("key").Str, plainJSON(pair.at("value"), depth+1))
			}
			return jsonObject(parts...)
		}
		return inner.Raw
	}
	return "null"
}

func (a attributes) at(names ...string) value {
	for _, name := range names {
		if found := a.byName[name]; found.present() && found.Raw != `""` {
			return found
		}
	}
	return value{document: a.document}
}

// list gathers attributes named PREFIX.N.REST into one set for each N, in order.
func (a attributes) list(prefix string) (items []attributes) {
	byIndex := map[int]attributes{}
	for name, v := range a.byName {
		if name, ok := strings.CutPrefix(name, prefix); ok {
			digits, rest, _ := strings.Cut(name, ".")
			if i, err := strconv.Atoi(digits); err == nil {
				if byIndex[i].byName == nil {
					byIndex[i] = attributes{map[string]value{}, a.document}
				}
				byIndex[i].byName[rest] = v
			}
		}
	}
	for _, i := range slices.Sorted(maps.Keys(byIndex)) {
		items = append(items, byIndex[i])
	}
	return items
}

// prompt rebuilds the request from whichever convention logged it, or returns nil.
func (s *signal) prompt() *prompt.Prompt {
	a := s.attributes
	whole := normalised(a.at("input.value").unquoted())
	if whole != nil && (len(whole.Tools) > 0 || !a.at("llm.tools.0.tool.json_schema").present()) {
		return whole
	}
	for event := range s.at("events").items() {
		if event.text("name") == "gen_ai.client.inference.operation.details" {
			maps.Copy(a.byName, attributesOf(event).byName)
		}
	}
	var tools, messages []string
	for tool := range a.at("gen_ai.tool.definitions").unquoted().items() {
		tools = append(tools, tool.unquoted().Raw)
	}
	for _, tool := range append(a.list("llm.tools."), a.list("llm.request.functions.")...) {
		if schema := tool.at("tool.json_schema"); schema.present() {
			tools = append(tools, schema.unquoted().Raw)
		} else {
			tools = append(tools, jsonObject("name", tool.at("name").Raw, "description", tool.at("description").Raw,
				"parameters", tool.at("parameters", "input_schema").unquoted().Raw))
		}
	}
	for message := range a.at("gen_ai.input.messages").unquoted().items() {
		messages = append(messages, jsonObject("role", message.at("role").Raw, "content", genAIParts(message.at("parts", "content"))))
	}
	for _, prefix := range []string{"llm.input_messages.", "gen_ai.prompt."} {
		if len(messages) == 0 {
			for _, message := range a.list(prefix) {
				messages = append(messages, flattenedMessage(message))
			}
		}
	}
	system := genAIParts(a.at("gen_ai.system_instructions").unquoted())
	return rebuild(s.holding(system), s.holding(jsonArray(tools)), s.holding(jsonArray(messages)))
}

// genAIParts respells the parts of a message in the GenAI conventions as blocks that package prompt knows.
func genAIParts(parts value) string {
	if !parts.IsArray() {
		return parts.Raw
	}
	var blocks []string
	for part := range parts.items() {
		block := part.Raw
		switch part.Get("type").Str {
		case "text":
			block = jsonObject("type", `"text"`, "text", part.at("content", "text").Raw)
		case "reasoning":
			block = jsonObject("type", `"thinking"`, "thinking", part.at("content").Raw)
		case "tool_call":
			block = jsonObject("type", `"function_call"`, "id", part.at("id").Raw, "name", part.at("name").Raw, "arguments", part.at("arguments").Raw)
		case "tool_call_response":
			block = jsonObject("type", `"function_response"`, "id", part.at("id").Raw, "response", part.at("response", "result").Raw)
		}
		blocks = append(blocks, block)
	}
	return jsonArray(blocks)
}

// flattenedMessage joins a message that OpenInference or OpenLLMetry spread over many attributes.
func flattenedMessage(m attributes) string {
	content := m.at("message.content", "content").Raw
	var blocks, calls []string
	for _, part := range m.list("message.contents.") {
		if text := part.at("message_content.text"); text.present() {
			blocks = append(blocks, jsonObject("type", `"text"`, "text", text.Raw))
		} else {
			blocks = append(blocks, jsonObject("type", `"image"`, "url", part.at("message_content.image.image.url").Raw))
		}
	}
	if len(blocks) > 0 {
		content = jsonArray(blocks)
	}
	for _, call := range append(m.list("message.tool_calls."), m.list("tool_calls.")...) {
		calls = append(calls, jsonObject("id", call.at("tool_call.id", "id").Raw, "function", jsonObject(
			"name", call.at("tool_call.function.name", "name").Raw, "arguments", call.at("tool_call.function.arguments", "arguments").Raw)))
	}
	return jsonObject("role", m.at("message.role", "role").Raw, "content", content,
		"tool_call_id", m.at("message.tool_call_id", "tool_call_id").Raw, "tool_calls", jsonArray(calls))
}
