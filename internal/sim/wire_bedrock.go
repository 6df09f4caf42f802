package sim

import "time"

var bedrockWire = wire{
	responsePrefix: "req-", toolCallPrefix: "tooluse_",
	url: func(r *request) string {
		return "https://bedrock-runtime." + r.region + ".amazonaws.com/model/global.anthropic." + r.model + "/converse"
	},
	tool:     func(t tool) string { return `{"toolSpec":{` + t.fields(`"inputSchema":{"json":`, "}}}") },
	message:  bedrockMessage,
	request:  bedrockRequest,
	response: bedrockResponse,
}

func bedrockMessage(m *message) string {
	content := `{"text":"` + m.text + `"}`
	switch {
	case m.call == nil:
	case m.assistant:
		content += `,{"toolUse":{"toolUseId":"` + m.call.id + `","name":"` + m.call.name + `","input":` + m.call.arguments + "}}"
	default:
		content = `{"toolResult":{"toolUseId":"` + m.call.id + `","content":[` + content + "]}}"
	}
	return `{"role":"` + either(m.assistant, "assistant", "user") + `","content":[` + content + wrapEach(m.notes, `,{"text":"`, `"}`) + "]}"
}

func bedrockRequest(b *buffer, r *request) {
	marker := either(r.ttl == time.Hour, `,{"cachePoint":{"type":"default","ttl":"1h"}}`, `,{"cachePoint":{"type":"default"}}`)
	marker = either(r.markers == markNothing, "", marker)
	b.add(`{"inferenceConfig":{"maxTokens":4096},`)
	if len(r.tools) > 0 {
		b.add(`"toolConfig":{"toolChoice":{"`, either(r.forceful, "any", "auto"), `":{}},"tools":[`)
		b.list(r.tools)
		b.add(marker, "]},")
	}
	b.add(`"system":[`)
	b.systemBlocks(r, `{"text":"`)
	b.add(`"}`, marker, `],"messages":[`)
	b.markedMessages(r, marker, "]}")
	b.add("]}")
}

func bedrockResponse(b *buffer, c *sent, r *request) {
	b.add(`{"output":{"message":`, c.reply.json, `},"stopReason":"`, either(c.reply.call != nil, "tool_use", "end_turn"))
	b.count(`","usage":{"inputTokens":`, c.Uncached)
	b.count(`,"outputTokens":`, c.Output)
	b.count(`,"totalTokens":`, c.Prompt+c.Output)
	b.count(`,"cacheReadInputTokens":`, c.Read)
	b.count(`,"cacheWriteInputTokens":`, c.Write)
	if c.Write > 0 {
		b.add(`,"cacheDetails":[{"ttl":"`, either(r.ttl == time.Hour, "1h", "5m"))
		b.count(`","inputTokens":`, c.Write)
		b.add("}]")
	}
	b.count(`},"metrics":{"latencyMs":`, int(c.Latency.Milliseconds()))
	b.add("}}")
}
