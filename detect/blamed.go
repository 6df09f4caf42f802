package detect

import (
	"slices"

	"github.com/cachewatch/cachewatch/diffprefix"
	"github.com/cachewatch/cachewatch/prompt"
)

// Blamed finds again the change that a break was blamed on, with its lines, which a store does not keep.
// It reports false if a body or the changed text is missing.
func Blamed(previous, next *prompt.Prompt, cause diffprefix.Cause, block string) (diffprefix.Change, bool) {
	if previous == nil || next == nil || !HasText(previous) || !HasText(next) {
		return diffprefix.Change{}, false
	}
	unmarked := *previous // whether the change mattered has been settled
	unmarked.Markers = nil
	changes := slices.DeleteFunc(diffprefix.Compare(&unmarked, next), func(c diffprefix.Change) bool {
		return c.Block != block || block == "" && c.Cause != cause
	})
	if len(changes) == 0 {
		return diffprefix.Change{}, false
	}
	return changes[max(0, slices.IndexFunc(changes, func(c diffprefix.Change) bool { return c.Cause == cause }))], true
}

// HasText reports whether none of a prompt's text has been pruned.
func HasText(p *prompt.Prompt) bool {
	return !slices.ContainsFunc(slices.Concat(p.Tools, p.System, p.Messages), func(part prompt.Part) bool {
		return part.Text == "" && part.Size > 0
	})
}
