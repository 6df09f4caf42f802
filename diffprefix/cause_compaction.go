package diffprefix

import (
	"slices"

	"github.com/cachewatch/cachewatch/prompt"
)

var compactionRule = rule{
	Info: Info{
		Name: Compaction, Kind: Expected, Title: "history compacted",
		Explanation: "A summary replaced the history: the log says so, or earlier turns gave way to a compaction block or to a new " +
			"text long enough to sum them up.",
		Before: "user: Fix the build.\nassistant: The linker flags are wrong.\nuser: Go on.",
		After:  "user: Summary of the conversation so far: …",
		Fix:    "Nothing, unless it recurs every few turns. Then compact further, or raise the threshold.",
	},
	names:    nameCompaction,
	explains: explainCompaction,
}

// shortestSummary, in bytes, is longer than a note that messages were dropped.
const shortestSummary = 200

func nameCompaction(d *difference) (naming, bool) {
	if d.section != prompt.Messages || d.form != replaced || len(d.gone) == 0 {
		return naming{}, false
	}
	summarises := func(part prompt.Part) bool {
		return part.Kind == prompt.Text && part.Size >= shortestSummary &&
			!slices.ContainsFunc(d.gone, func(old prompt.Part) bool { return old.Hash == part.Hash })
	}
	ok := slices.ContainsFunc(d.came, isSummaryBlock) || losesTurns(d.gone, d.came) && slices.ContainsFunc(d.came, summarises)
	return naming{summary: "a summary replaced " + count(messageCount(d.gone), "message")}, ok
}

func explainCompaction(q *inquiry) (Finding, bool) {
	if !q.Compacted {
		return q.diagnosed(Compaction)
	}
	f := circumstance("a summary replaced the history", "")
	f.Location = prompt.Messages
	// The first change to the messages is the compaction, whatever it looked like.
	if at := slices.IndexFunc(q.suspects, func(s suspect) bool { return s.Location == prompt.Messages }); at >= 0 {
		first := q.suspects[at]
		f.Block, f.Position, f.Before, f.After = first.Block, first.Position, first.Before, first.After
	}
	q.suspects = slices.DeleteFunc(q.suspects, func(s suspect) bool { return s.Location == prompt.Messages })
	return f, true
}

func messageCount(parts []prompt.Part) int {
	return int(parts[len(parts)-1].Index-parts[0].Index) + 1
}
