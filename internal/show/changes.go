package show

import (
	"github.com/cachewatch/cachewatch/diffprefix"
	"github.com/cachewatch/cachewatch/internal/render"
	"github.com/cachewatch/cachewatch/internal/secret"
	"github.com/cachewatch/cachewatch/prompt"
)

// Comparison is how one request differs from the prefix of another, with secrets masked.
type Comparison struct {
	KeepsPrefix bool                `json:"keeps_prefix"`
	Changes     []diffprefix.Change `json:"changes"`
}

// Compare compares two requests.
func Compare(previous, next *prompt.Prompt) Comparison {
	changes := diffprefix.Compare(previous, next)
	for i := range changes {
		c := &changes[i]
		c.Before, c.After = secret.MaskPair(c.Before, c.After)
		c.Summary, c.Field = secret.Mask(c.Summary), secret.Mask(c.Field)
	}
	return Comparison{len(changes) == 0, changes}
}

// Changes shows every change, the one most to blame first.
func Changes(p *render.Page, comparison Comparison) {
	if comparison.KeepsPrefix {
		p.Text("%s the second request keeps all that the first could have cached.", p.Style("The prefix holds:", render.Good))
	}
	for i, c := range comparison.Changes {
		info, _ := diffprefix.Lookup(c.Cause)
		title := info.Title
		if i > 0 {
			p.Blank()
			title = "also: " + title
		}
		p.Ends(p.Style(title, render.Bold, styleOf(string(info.Kind))), p.Style(string(c.Cause), render.Dim))
		var offset *int64
		if c.Offset >= 0 {
			offset = new(int64(c.Offset))
		}
		Facts(p, []Fact{{"change", c.Summary}, {"where", place(c.Block, c.Field, offset)}})
		Diff(p, c.Before, c.After)
		p.Hang(p.Style("Fix: ", render.Bold), "%s", info.Fix)
	}
}
