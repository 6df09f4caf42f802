package diffprefix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cachewatch/cachewatch/prompt"
)

var historyPrunedRule = rule{
	Info: Info{
		Name: HistoryPruned, Kind: Fault, Title: "old content pruned",
		Explanation: "An old tool result, image or thinking block shrank or went. Some models discard earlier thinking themselves " +
			"when the user speaks again.",
		Before: "tool result: 412 lines of build output, ending in a linker error",
		After:  "tool result: [cleared]",
		Fix:    "Prune rarely and in big steps. Where the model discards thinking itself, move to one that keeps it.",
	},
	names:    nameHistoryPruned,
	explains: explainStrippedThinking,
}

func nameHistoryPruned(d *difference) (naming, bool) {
	if len(d.gone) == 0 || d.form == moved {
		return naming{}, false
	}
	block := d.gone[0]
	bulky := block.Kind == prompt.ToolResult || block.Kind == prompt.Media || block.Kind == prompt.Thinking
	before, after := sizeOf(d.gone), sizeOf(d.came)
	switch {
	case onlyToolUse(d):
		return naming{"old tool calls and their results were removed", string(prompt.ToolResult)}, true
	case bulky && (len(d.came) == 0 || d.came[0].Kind != block.Kind):
		return naming{d.subject() + " was removed", string(block.Kind)}, true
	case isInjection(d.edit):
	case bulky && (isShortened(d.edit) || 2*after < before), block.Kind == prompt.ToolCall && 2*after < before:
		return naming{fmt.Sprintf("%s went from %d to %d bytes", d.subject(), before, after), string(block.Kind)}, true
	}
	return naming{}, false
}

// isShortened reports whether a text lost a part, or gave way to a note such as "[cleared]", which may be the longer.
func isShortened(e *edit) bool {
	if !e.isProse() {
		return false
	}
	old, next := e.old.text, e.new.text
	isNote := len(next) < contextWidth && strings.IndexAny(next, "[<(") == 0 && strings.IndexAny(old, "[<(") != 0
	kept := commonPrefix(old, next) + commonSuffix(old, next)
	return isNote || len(next) < len(old) && (len(next) <= kept || len(old)-len(next) > contextWidth && 4*(len(next)-kept) < len(old)-kept)
}

func explainStrippedThinking(q *inquiry) (Finding, bool) {
	old, next := q.previous.messages, q.next.messages
	isUserTurn := func(part prompt.Part) bool { return part.Role == prompt.RoleUser && part.Kind != prompt.ToolResult }
	if !q.StripsThinking || q.culprit != nil || len(next) < len(old) || !slices.ContainsFunc(next[len(old):], isUserTurn) {
		return Finding{}, false
	}
	// Thinking before the last user turn was gone already.
	first := -1
	for i := len(old) - 1; i >= 0 && !isUserTurn(old[i]); i-- {
		if old[i].Kind == prompt.Thinking {
			first = i
		}
	}
	if first < 0 {
		return Finding{}, false
	}
	f := circumstance("the provider discarded earlier thinking at a new user turn", "by the provider")
	f.Location, f.Position = prompt.Messages, q.next.start(prompt.Messages)+first
	f.Block, f.Caveat = q.Next.Label(f.Position), "the bodies did not change; this is what the model is documented to do"
	s := suspect{Change: f.Change, was: q.previous.start(prompt.Messages) + first}
	return f, q.wasCached(s) && q.largeEnough(s)
}
