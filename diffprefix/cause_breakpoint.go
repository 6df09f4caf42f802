package diffprefix

import (
	"fmt"
	"slices"

	"github.com/cachewatch/cachewatch/prompt"
)

var breakpointRule = rule{
	Info: Info{
		Name: Breakpoint, Kind: Fault, Title: "cache markers misplaced",
		Explanation: "The prefix held, but the markers did not advance, moved back, or lie too many blocks past the last entry for " +
			"the provider to find it. Across sessions: no marker ends the shared tools and system prompt. Without bodies: " +
			"the call read exactly what the call before had read and written, and that was more than nothing.",
		Before: "system [marker], 10 messages",
		After:  "system [marker], 12 messages",
		Fix: "Mark the newest block on every call and the end of the system prompt. When a turn adds many blocks, also " +
			"keep the last marker where it was.",
	},
	explains: explainBreakpoint,
}

func explainBreakpoint(q *inquiry) (Finding, bool) {
	if !q.markersKnown() {
		f := circumstance("the call before cached only part of its prompt, and exactly that was read", "stuck")
		f.Evidence = fromUsage
		// Two zeros prove nothing: the markers may be missing, or a gateway may log no writes.
		return f, q.NeedsMarkers && !q.CrossSession && q.Read > 0 && q.Read == q.PreviousCached
	}
	if serverHoldsHistory(q.Previous) || serverHoldsHistory(q.Next) {
		return Finding{}, false
	}
	entry := q.lastEntry()
	// With the prefix unchanged, positions differ only by an attribution block.
	inNext := entry - q.previous.skipped + q.next.skipped
	reach := slices.IndexFunc(q.Next.Markers, func(m prompt.Marker) bool { return m.Position >= inNext })
	var f Finding
	switch {
	case q.leftUncached(entry) && q.CrossSession:
		f = circumstance("no marker ends the tools and system prompt that sessions share", "shared prefix")
	case q.leftUncached(entry):
		f = circumstance("the call before left its last "+count(q.Previous.Len()-1-entry, "block")+" after its last marker", "stuck")
	case entry < 0:
		return Finding{}, false
	case reach < 0:
		f = circumstance("the last marker moved back "+count(inNext-lastMarker(q.Next), "block"), "moved back")
	case q.Lookback > 0 && distance(q.Next, inNext, q.Next.Markers[reach].Position) >= q.Lookback:
		const summary = "the nearest marker is %d positions past the last entry; the provider looks back %d"
		f = circumstance(fmt.Sprintf(summary, distance(q.Next, inNext, q.Next.Markers[reach].Position), q.Lookback), "lookback")
	default:
		return Finding{}, false
	}
	return f, true
}

// lastEntry returns the position of the previous call's last marker in the part that the calls share, or -1.
func (q *inquiry) lastEntry() int {
	entry := -1
	for _, marker := range q.Previous.Markers {
		if !q.CrossSession || marker.Position < q.previous.start(prompt.Messages) {
			entry = marker.Position
		}
	}
	return entry
}

// leftUncached reports whether what follows an entry in the previous prompt is most of the loss.
func (q *inquiry) leftUncached(entry int) bool {
	var total, after int64
	for position, part := range q.previous.parts() {
		if total += int64(part.Size); position > entry {
			after += int64(part.Size)
		}
	}
	uncached := q.Expected * after / max(1, total)
	if q.PreviousCached >= 0 && !q.CrossSession {
		uncached = q.Expected - q.PreviousCached
	}
	return after > 0 && 2*uncached >= q.Expected-q.Read
}

// distance counts the positions from one block to a later one. A run of tool calls, or of results, is one position.
func distance(p *prompt.Prompt, from, to int) (positions int) {
	var last prompt.Kind
	for position := from + 1; position <= to; position++ {
		part, _ := p.At(position)
		if part.Kind != last || last != prompt.ToolCall && last != prompt.ToolResult {
			positions++
		}
		last = part.Kind
	}
	return positions
}
