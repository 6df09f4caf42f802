package diffprefix

import (
	"slices"

	"github.com/cachewatch/cachewatch/prompt"
)

var historyWindowRule = rule{
	Info: Info{
		Name: HistoryWindow, Kind: Fault, Title: "oldest messages dropped",
		Explanation: "A range of old messages is gone, and no summary took its place. A window that slides on every call never " +
			"reads its history.",
		Before: "user: Fix the build.\nassistant: Done.\nuser: Run the tests.\nassistant: They pass.\nuser: Commit.",
		After:  "user: Run the tests.\nassistant: They pass.\nuser: Commit.",
		Fix:    "Trim rarely and in big steps.",
	},
	names: nameHistoryWindow,
}

func nameHistoryWindow(d *difference) (naming, bool) {
	if d.form != replaced || len(d.gone) == 0 || !losesTurns(d.gone, d.came) && !d.opening || onlyToolUse(d) {
		return naming{}, false
	}
	return naming{summary: count(messageCount(d.gone), "old message") + " dropped"}, true
}

// onlyToolUse reports whether calls and their results were taken out of turns that otherwise stayed.
func onlyToolUse(d *difference) bool {
	return d.midTurn && !slices.ContainsFunc(d.gone, func(part prompt.Part) bool { return part.Kind == prompt.Text })
}
