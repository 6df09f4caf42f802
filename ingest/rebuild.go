package ingest

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/cachewatch/cachewatch/prompt"
)

// normalised reads a request body that has been through a logger's hands, or returns nil if it is none.
func normalised(body value) *prompt.Prompt {
	if !body.IsObject() || !body.at("messages", "contents", "input").IsArray() {
		return nil
	}
	p, err := body.out.parser.Parse([]byte(body.Raw))
	if err != nil || len(p.Messages) == 0 {
		return nil
	}
	p.Normalised = true
	return p
}

// rebuild makes a body of the parts that a log keeps apart. It returns nil without messages.
func rebuild(system, tools, messages value) *prompt.Prompt {
	body := jsonObject("tools", tools.Raw, "instructions", system.Raw, "messages", messages.Raw)
	return normalised(messages.holding(body))
}

// holding returns JSON made from a record as a value of that record.
func (d *document) holding(json string) value { return value{gjson.Parse(json), d} }

// jsonObject joins pairs of a key and its JSON, leaving out those whose JSON is empty.
func jsonObject(pairs ...string) string {
	var members []string
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			members = append(members, jsonString(pairs[i])+":"+pairs[i+1])
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

func jsonArray(items []string) string { return "[" + strings.Join(items, ",") + "]" }

func jsonString(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // it fails only on invalid UTF-8, which it replaces
	return string(quoted)
}
