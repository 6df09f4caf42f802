package diffprefix

import (
	"iter"

	"github.com/cachewatch/cachewatch/prompt"
)

// side is one of the two prompts, narrowed to the parts that are compared. Positions are those of the whole prompt.
type side struct {
	*prompt.Prompt
	system, messages []prompt.Part
	skipped          int // system blocks left out before the first
}

func (s side) section(section prompt.Section) []prompt.Part {
	switch section {
	case prompt.Tools:
		return s.Tools
	case prompt.System:
		return s.system
	}
	return s.messages
}

// start returns the position of a section's first compared block.
func (s side) start(section prompt.Section) int {
	switch section {
	case prompt.Tools:
		return 0
	case prompt.System:
		return len(s.Tools) + s.skipped
	}
	return len(s.Tools) + len(s.System)
}

func (s side) parts() iter.Seq2[int, prompt.Part] {
	return func(yield func(int, prompt.Part) bool) {
		for _, section := range []prompt.Section{prompt.Tools, prompt.System, prompt.Messages} {
			start := s.start(section)
			for i, part := range s.section(section) {
				if !yield(start+i, part) {
					return
				}
			}
		}
	}
}

func (s side) cutBefore(end int) bool {
	for position, part := range s.parts() {
		if position >= end || part.Cut {
			return position < end
		}
	}
	return false
}

// holds reports whether a block is anywhere in the prompt.
func (s side) holds(block prompt.Part) bool {
	for _, parts := range [][]prompt.Part{s.Tools, s.System, s.Messages} {
		if indexOf(parts, block) >= 0 {
			return true
		}
	}
	return false
}

func indexOf(parts []prompt.Part, block prompt.Part) int {
	for i, part := range parts {
		if part.Hash == block.Hash {
			return i
		}
	}
	return -1
}

func sizeOf(parts []prompt.Part) (size int) {
	for _, part := range parts {
		size += part.Size
	}
	return size
}
