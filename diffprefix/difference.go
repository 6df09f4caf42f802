package diffprefix

import (
	"fmt"
	"strings"

	"github.com/cachewatch/cachewatch/prompt"
)

// difference is one place where two aligned prompts part, not yet named.
type difference struct {
	form    form
	section prompt.Section
	was, at int // positions in the previous and the next prompt
	label   string

	// gone and came are the blocks that went and came, or the one block before and after an edit.
	gone, came []prompt.Part
	// text is that of the first of those blocks, where whole blocks came or went and it may be relied on.
	text string
	// midTurn means that the blocks that went began inside a turn of the model.
	midTurn bool
	// opening means that the block that went was the whole first turn of the user.
	opening bool
	// woundBack means that the next prompt ends where these blocks began.
	woundBack bool
	edit      *edit
	tools     *toolLists
}

type form uint8

const (
	edited     form = iota // inside a block: see edit
	replaced               // whole blocks came, went or both
	moved                  // the blocks are in both prompts, at other places
	unreadable             // the text needed to say more is not there
)

// change fills in everything but the naming.
func (d *difference) change() Change {
	c := Change{Location: d.section, Block: d.label, Position: d.at, Offset: -1}
	switch {
	case d.edit != nil:
		c.Field, c.Offset = d.edit.field, d.edit.offset
		c.Before, c.After = d.edit.old.excerpt(), d.edit.new.excerpt()
	case d.tools != nil:
		c.Before, c.After = toolNames(d.tools.previous), toolNames(d.tools.next)
	default:
		c.Before, c.After = blocksExcerpt(d.gone), blocksExcerpt(d.came)
	}
	return c
}

// block is the block that a difference is about.
func (d *difference) block() prompt.Part {
	if len(d.gone) > 0 {
		return d.gone[0]
	}
	return d.came[0]
}

// subject names that block in a summary.
func (d *difference) subject() string {
	switch d.section {
	case prompt.Tools:
		return "the definition of " + shortName(d.block().Name)
	case prompt.System:
		return "the system prompt"
	}
	return "an earlier " + noun(d.block())
}

func noun(part prompt.Part) string {
	switch part.Kind {
	case prompt.Text, prompt.Other:
		return string(part.Role) + " message"
	case prompt.Thinking, prompt.Compaction:
		return string(part.Kind) + " block"
	case prompt.Media:
		return "image or file"
	}
	return strings.ReplaceAll(string(part.Kind), "-", " ")
}

// count writes "1 tool" or "3 tools".
func count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "y"):
		return fmt.Sprintf("%d %sies", n, strings.TrimSuffix(noun, "y"))
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// shortName makes a name from a log fit for one line.
func shortName(name string) string {
	return clip(strings.Join(strings.Fields(name), " "), 0, 80)
}
