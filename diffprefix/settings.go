package diffprefix

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cachewatch/cachewatch/prompt"
)

// keySetting is a request parameter that is part of a cache key.
type keySetting struct {
	name         string
	messagesOnly bool // the tools and system prompt stay cached when it changes
}

// keySettings goes by family. Those under "" count everywhere.
var keySettings = map[string][]keySetting{
	"": {{name: "cache_salt"}, {name: "cachedContent"}},
	"anthropic": {
		{name: "speed"}, {name: "thinking"}, {name: "output_config.effort"}, {name: "reasoning.effort"}, {name: "reasoning.max_tokens"},
		{name: "output_config.format"}, {name: "output_format"}, {name: "response_format"},
		{"tool_choice", true}, {"parallel_tool_calls", true}, {name: "context_management"}, {name: "betas"},
	},
	"nova": {{name: "tool_choice"}},
	"openai": {
		{name: "reasoning.effort"}, {name: "text.format"}, {name: "response_format"}, {name: "text.verbosity"},
		{name: "parallel_tool_calls"}, {name: "service_tier"},
	},
}

// defaults are the spellings that mean the same as leaving a setting out.
var defaults = map[string][]string{
	"tool_choice":         {"auto", `{"type":"auto"}`, `{"auto":{}}`, `{"disable_parallel_tool_use":false,"type":"auto"}`},
	"thinking":            {`{"type":"disabled"}`},
	"speed":               {"standard"},
	"parallel_tool_calls": {"true"},
	"service_tier":        {"auto", "default"},
	"text.verbosity":      {"medium"},
	"text.format":         {`{"type":"text"}`},
	"response_format":     {`{"type":"text"}`},
}

var (
	mediumEffortModels = regexp.MustCompile(`(?:opus|haiku)-5[-.]5`)
	noEffortModels     = regexp.MustCompile(`gpt-5[-.][124]\b`)
)

// settingOf returns a setting's value, or "" for its default.
func settingOf(p *prompt.Prompt, name, model string) string {
	value := p.Setting(name)
	if value == "" || slices.Contains(defaults[name], value) || strings.HasSuffix(name, ".effort") && value == defaultEffort(name, model) {
		return ""
	}
	return value
}

func defaultEffort(name, model string) string {
	switch {
	case name == "output_config.effort" && !mediumEffortModels.MatchString(model):
		return "high"
	case noEffortModels.MatchString(model):
		return "none"
	}
	return "medium"
}

func (q *inquiry) settingChanges() (suspects []suspect) {
	settings := keySettings[""]
	if q.Family != "" {
		settings = slices.Concat(keySettings[q.Family], settings)
	}
	for _, setting := range settings {
		if q.Previous.Setting(setting.name) == q.Next.Setting(setting.name) {
			continue
		}
		before, after := settingOf(q.Previous, setting.name, q.Model), settingOf(q.Next, setting.name, q.Model)
		if before == after {
			continue
		}
		s := suspect{Change: circumstance(settingSummary(setting.name, before, after), setting.name).Change}
		s.Cause, s.Before, s.After = Parameter, setting.name+": "+orDefault(before), setting.name+": "+orDefault(after)
		if setting.messagesOnly {
			s.was = q.previous.start(prompt.Messages)
		}
		suspects = append(suspects, s)
	}
	return suspects
}

// enumLike values are safe to show in a summary.
var enumLike = regexp.MustCompile(`^[a-z]{0,12}$`)

func settingSummary(name, before, after string) string {
	if name == "cache_salt" || !enumLike.MatchString(before) || !enumLike.MatchString(after) {
		return name + " changed"
	}
	return fmt.Sprintf("%s went from %s to %s", name, orDefault(before), orDefault(after))
}

func orDefault(value string) string {
	if value == "" {
		return "the default"
	}
	return value
}
