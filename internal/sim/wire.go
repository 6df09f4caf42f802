package sim

import (
	"strconv"
	"strings"
)

// wire is how a dialect spells things.
type wire struct {
	responsePrefix, toolCallPrefix string

	url      func(*request) string
	tool     func(tool) string
	message  func(*message) string
	request  func(*buffer, *request)
	response func(*buffer, *sent, *request)
}

var wires = map[Dialect]*wire{
	Anthropic: &anthropicWire, Bedrock: &bedrockWire, OpenAIChat: &chatWire, OpenAIResponses: &responsesWire, Gemini: &geminiWire,
}

// buffer gathers JSON from text that is already serialised.
type buffer []byte

func (b *buffer) add(parts ...string) {
	for _, part := range parts {
		*b = append(*b, part...)
	}
}

// count adds text and then a number.
func (b *buffer) count(text string, n int) {
	*b = strconv.AppendInt(append(*b, text...), int64(n), 10)
}

func (b *buffer) list(pieces []*piece) {
	for i, p := range pieces {
		b.add(commaUnless(i == 0), p.json)
	}
}

func (b *buffer) messages(history []*message) {
	for i, m := range history {
		b.add(commaUnless(i == 0), m.json)
	}
}

func (b *buffer) sections(r *request) {
	for _, section := range r.sections {
		if section != nil {
			b.add(section.json)
		}
	}
}

// systemBlocks adds each system block as open, its text and `"}`. The last is left for the caller to close.
func (b *buffer) systemBlocks(r *request, open string) {
	if r.header != nil {
		b.add(open, r.header.json, `"},`)
	}
	b.add(open)
	b.sections(r)
}

func commaUnless(first bool) string { return either(first, "", ",") }

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// wrapEach returns every text between open and end.
func wrapEach(texts []string, open, end string) string {
	if len(texts) == 0 {
		return ""
	}
	return open + strings.Join(texts, end+open) + end
}

func (t tool) fields(schemaKey, schemaEnd string) string {
	return `"name":"` + t.name + `","description":"` + escape(t.description) + `",` + schemaKey + t.schema + schemaEnd
}
