package sim

// lineup names a dialect's default model, the one a model switch goes to, and the one that writes titles.
type lineup struct{ usual, other, small string }

var lineups = map[Dialect]lineup{
	Anthropic:       {"claude-opus-5", "claude-sonnet-5", "claude-haiku-4-5"},
	Bedrock:         {"claude-sonnet-4-6", "claude-sonnet-5", "claude-haiku-4-5"},
	OpenAIChat:      {"gpt-5.4", "gpt-5.2", "gpt-5.4-mini"},
	OpenAIResponses: {"gpt-5.4", "gpt-5.2", "gpt-5.4-mini"},
	Gemini:          {"gemini-2.5-pro", "gemini-2.5-flash", "gemini-3.5-flash"},
}

// minimumTokens is the shortest prefix that each model caches. OpenAI's models from GPT-5.6 on are
// absent because they do not cache in 128-token steps.
var minimumTokens = map[string]int{
	"claude-fable-5": 512, "claude-fable-5-1": 512, "claude-fable-5-2": 512,
	"claude-opus-5": 512, "claude-opus-5-5": 512, "claude-sonnet-5-5": 512, "claude-haiku-5-5": 512,
	"claude-opus-4-8": 1024, "claude-sonnet-5": 1024, "claude-sonnet-4-6": 1024, "claude-sonnet-4-5": 1024,
	"claude-opus-4-7": 2048, "claude-opus-4-6": 4096, "claude-opus-4-5": 4096, "claude-haiku-4-5": 4096,

	"gpt-5.5": 1024, "gpt-5.4": 1024, "gpt-5.4-mini": 1024, "gpt-5.2": 1024, "gpt-5.1": 1024, "gpt-5": 1024,
	"gpt-5-mini": 1024, "gpt-4.1": 1024, "gpt-4o": 1024, "gpt-4o-mini": 1024,

	"gemini-2.5-pro": 2048, "gemini-2.5-flash": 2048, "gemini-3.1-pro-preview": 4096,
	"gemini-3.5-flash": 4096, "gemini-3.6-flash": 4096, "gemini-3.8-flash": 4096,
}

func (d Dialect) usesMarkers() bool { return d == Anthropic || d == Bedrock }
