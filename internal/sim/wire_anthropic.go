package sim

import "time"

var anthropicWire = wire{
	responsePrefix: "msg_01", toolCallPrefix: "toolu_01",
	url:      func(*request) string { return "https://api.anthropic.com/v1/messages" },
	tool:     func(t tool) string { return "{" + t.fields(`"input_schema":`, "}") },
	message:  anthropicMessage,
	request:  anthropicRequest,
	response: anthropicResponse,
}

func anthropicText(text string) string { return `{"type":"text","text":"` + text + `"}` }

func anthropicToolUse(c *toolCall) string {
	return `{"type":"tool_use","id":"` + c.id + `","name":"` + c.name + `","input":` + c.arguments + "}"
}

func anthropicMessage(m *message) string {
	notes := wrapEach(m.notes, `,{"type":"text","text":"`, `"}`)
	switch {
	case m.call == nil:
		return `{"role":"` + either(m.assistant, "assistant", "user") + `","content":[` + anthropicText(m.text) + notes + "]}"
	case m.assistant:
		return `{"role":"assistant","content":[` + anthropicText(m.text) + "," + anthropicToolUse(m.call) + "]}"
	}
	return `{"role":"user","content":[{"type":"tool_result","tool_use_id":"` + m.call.id + `","content":"` + m.text + `"}` + notes + "]}"
}

func anthropicRequest(b *buffer, r *request) {
	marker := either(r.ttl == time.Hour, `,"cache_control":{"type":"ephemeral","ttl":"1h"}`, `,"cache_control":{"type":"ephemeral"}`)
	marker = either(r.markers == markNothing, "", marker)
	b.add(`{"model":"`, r.model, `","max_tokens":4096,`)
	if len(r.tools) > 0 {
		b.add(`"tool_choice":{"type":"`, either(r.forceful, "any", "auto"), `"},"tools":[`)
		b.list(r.tools)
		b.insert(marker, "}")
		for _, t := range r.deferred {
			b.add(",", t.json)
			b.insert(`,"defer_loading":true`, "}")
		}
		b.add("],")
	}
	b.add(`"system":[`)
	b.systemBlocks(r, `{"type":"text","text":"`)
	b.add(`"`, marker, `}],"messages":[`)
	b.markedMessages(r, marker, "}]}")
	b.add("]}")
}

// insert puts text before the closing brackets that the buffer ends with.
func (b *buffer) insert(text, closing string) {
	*b = (*b)[:len(*b)-len(closing)]
	b.add(text, closing)
}

func (b *buffer) markedMessages(r *request, marker, closing string) {
	for i, m := range r.history {
		b.add(commaUnless(i == 0), m.json)
		if r.marksMessage(i) {
			b.insert(marker, closing)
		}
	}
}

func anthropicResponse(b *buffer, c *sent, r *request) {
	b.add(`{"id":"`, c.ID, `","type":"message","model":"`, c.Model, `",`, c.reply.json[1:len(c.reply.json)-1],
		`,"stop_reason":"`, either(c.reply.call != nil, "tool_use", "end_turn"), `",`)
	b.anthropicUsage(c.Usage, r.ttl)
	b.add("}")
}

func (b *buffer) anthropicUsage(u Usage, ttl time.Duration) {
	short, long := u.Write, 0
	if ttl == time.Hour {
		short, long = long, short
	}
	b.count(`"usage":{"input_tokens":`, u.Uncached)
	b.count(`,"cache_creation_input_tokens":`, u.Write)
	b.count(`,"cache_read_input_tokens":`, u.Read)
	b.count(`,"cache_creation":{"ephemeral_5m_input_tokens":`, short)
	b.count(`,"ephemeral_1h_input_tokens":`, long)
	b.count(`},"output_tokens":`, u.Output)
	b.add("}")
}
