package sim

var chatWire = wire{
	responsePrefix: "chatcmpl-", toolCallPrefix: "call_",
	url:      func(*request) string { return "https://api.openai.com/v1/chat/completions" },
	tool:     func(t tool) string { return `{"type":"function","function":{` + t.fields(`"parameters":`, "}}") },
	message:  chatMessage,
	request:  chatRequest,
	response: chatResponse,
}

func chatMessage(m *message) string {
	switch {
	case m.assistant && m.call != nil:
		return `{"role":"assistant","content":"` + m.text + `","tool_calls":[{"id":"` + m.call.id +
			`","type":"function","function":{"name":"` + m.call.name + `","arguments":"` + escape(m.call.arguments) + `"}}]}`
	case m.call != nil:
		return `{"role":"tool","tool_call_id":"` + m.call.id + `","content":"` + m.text + `"}` +
			wrapEach(m.notes, `,{"role":"user","content":"`, `"}`)
	case len(m.notes) > 0:
		return `{"role":"user","content":[{"type":"text","text":"` + m.text + `"}` + wrapEach(m.notes, `,{"type":"text","text":"`, `"}`) + "]}"
	}
	return `{"role":"` + either(m.assistant, "assistant", "user") + `","content":"` + m.text + `"}`
}

func (b *buffer) openAITools(r *request) {
	if len(r.tools) > 0 {
		b.add(`"tools":[`)
		b.list(r.tools)
		b.add("],")
	}
}

func chatRequest(b *buffer, r *request) {
	b.add(`{"model":"`, r.model, `","reasoning_effort":"`, either(r.forceful, "high", "low"), `",`)
	b.openAITools(r)
	b.add(`"messages":[`)
	b.systemBlocks(r, `{"role":"system","content":"`)
	b.add(`"},`)
	b.messages(r.history)
	b.add("]}")
}

func chatResponse(b *buffer, c *sent, _ *request) {
	b.add(`{"id":"`, c.ID, `","object":"chat.completion","model":"`, c.Model, `","choices":[{"index":0,"message":`, c.reply.json,
		`,"finish_reason":"`, either(c.reply.call != nil, "tool_calls", "stop"))
	b.count(`"}],"usage":{"prompt_tokens":`, c.Prompt)
	b.count(`,"completion_tokens":`, c.Output)
	b.count(`,"total_tokens":`, c.Prompt+c.Output)
	b.count(`,"prompt_tokens_details":{"cached_tokens":`, c.Read)
	b.add("}}}")
}

var responsesWire = wire{
	responsePrefix: "resp_", toolCallPrefix: "call_",
	url:      func(*request) string { return "https://api.openai.com/v1/responses" },
	tool:     func(t tool) string { return `{"type":"function",` + t.fields(`"parameters":`, "}") },
	message:  responsesItems,
	request:  responsesRequest,
	response: responsesResponse,
}

func responsesItems(m *message) string {
	const userOpens = `{"type":"message","role":"user","content":[{"type":"input_text","text":"`
	switch {
	case m.assistant:
		items := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"` + m.text + `"}]}`
		if m.call != nil {
			items += `,{"type":"function_call","call_id":"` + m.call.id + `","name":"` + m.call.name + `","arguments":"` + escape(m.call.arguments) + `"}`
		}
		return items
	case m.call != nil:
		return `{"type":"function_call_output","call_id":"` + m.call.id + `","output":"` + m.text + `"}` + wrapEach(m.notes, ","+userOpens, `"}]}`)
	}
	return userOpens + m.text + `"}` + wrapEach(m.notes, `,{"type":"input_text","text":"`, `"}`) + "]}"
}

func responsesRequest(b *buffer, r *request) {
	b.add(`{"model":"`, r.model, `","store":false,"reasoning":{"effort":"`, either(r.forceful, "high", "low"), `"},`)
	b.openAITools(r)
	b.add(`"instructions":"`)
	if r.header != nil {
		b.add(r.header.json)
	}
	b.sections(r)
	b.add(`","input":[`)
	b.messages(r.history)
	b.add("]}")
}

func responsesResponse(b *buffer, c *sent, _ *request) {
	b.add(`{"id":"`, c.ID, `","object":"response","status":"completed","model":"`, c.Model, `","output":[`, c.reply.json)
	b.count(`],"usage":{"input_tokens":`, c.Prompt)
	b.count(`,"input_tokens_details":{"cached_tokens":`, c.Read)
	b.count(`},"output_tokens":`, c.Output)
	b.count(`,"total_tokens":`, c.Prompt+c.Output)
	b.add("}}")
}
