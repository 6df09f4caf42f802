package sim

var geminiWire = wire{
	url: func(r *request) string {
		return "https://generativelanguage.googleapis.com/v1beta/models/" + r.model + ":generateContent"
	},
	tool:     func(t tool) string { return "{" + t.fields(`"parameters":`, "}") },
	message:  geminiContent,
	request:  geminiRequest,
	response: geminiResponse,
}

func geminiContent(m *message) string {
	parts := `{"text":"` + m.text + `"}`
	switch {
	case m.call == nil:
	case m.assistant:
		parts += `,{"functionCall":{"name":"` + m.call.name + `","args":` + m.call.arguments + "}}"
	default:
		parts = `{"functionResponse":{"name":"` + m.call.name + `","response":{"output":"` + m.text + `"}}}`
	}
	return `{"role":"` + either(m.assistant, "model", "user") + `","parts":[` + parts + wrapEach(m.notes, `,{"text":"`, `"}`) + "]}"
}

func geminiRequest(b *buffer, r *request) {
	b.add("{")
	if len(r.tools) > 0 {
		b.add(`"tools":[{"functionDeclarations":[`)
		b.list(r.tools)
		b.add("]}],")
	}
	b.add(`"systemInstruction":{"parts":[`)
	b.systemBlocks(r, `{"text":"`)
	b.add(`"}]},"contents":[`)
	b.messages(r.history)
	b.add("]}")
}

func geminiResponse(b *buffer, c *sent, _ *request) {
	b.add(`{"responseId":"`, c.ID, `","modelVersion":"`, c.Model, `","candidates":[{"content":`, c.reply.json)
	b.count(`,"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":`, c.Prompt)
	if c.Read > 0 { // Gemini leaves a count of 0 out
		b.count(`,"cachedContentTokenCount":`, c.Read)
	}
	b.count(`,"candidatesTokenCount":`, c.Output)
	b.count(`,"totalTokenCount":`, c.Prompt+c.Output)
	b.add("}}")
}
