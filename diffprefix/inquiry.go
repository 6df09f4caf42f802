package diffprefix

import (
	"slices"

	"github.com/cachewatch/cachewatch/prompt"
)

// inquiry is a Pair with the groundwork done, for the causes to look at.
type inquiry struct {
	Pair
	previous, next side
	suspects       []suspect // changes of content in prefix order, then of settings
	culprit        *suspect  // the first suspect that can account for the loss
	tooSmall       bool      // a suspect in the cached prefix was ruled out by its size
}

// suspect is a change and where it lies in the previous prompt.
type suspect struct {
	Change
	was    int
	caveat string
}

func investigate(pair Pair) *inquiry {
	q := &inquiry{Pair: pair}
	if !q.hasBodies() {
		return q
	}
	q.NeedsMarkers = q.NeedsMarkers || q.Next.Setting("prompt_cache_options.mode") == "explicit"
	q.previous, q.next = q.comparedParts(q.Previous), q.comparedParts(q.Next)
	for _, s := range nameAll(align(q.previous, q.next)) {
		if !slices.ContainsFunc(q.suspects, func(seen suspect) bool { return seen.sameFault(s.Change) }) {
			q.suspects = append(q.suspects, s)
		}
	}
	q.suspects = append(q.suspects, q.settingChanges()...)
	return q
}

// nameAll names differences. A count above a list, as in "Skills (3):", is part of the change to that list.
func nameAll(differences []*difference) (named []suspect) {
	for i, d := range differences {
		s := name(d)
		if i > 0 && s.Cause == Listing && countsEntries(differences[i-1], d) {
			s.Offset, named = named[len(named)-1].Offset, named[:len(named)-1]
		}
		named = append(named, s)
	}
	return named
}

// name offers a difference to each cause in turn. Every section has a cause that takes whatever is left.
func name(d *difference) suspect {
	s := suspect{Change: d.change(), was: d.was}
	for _, r := range rules {
		if r.names == nil {
			continue
		}
		if n, ok := r.names(d); ok {
			s.Cause, s.Summary, s.Place = r.Name, n.summary, n.place
			break
		}
	}
	if d.form == unreadable {
		s.caveat = "the text of the changed block is no longer stored"
	}
	return s
}

func (q *inquiry) hasBodies() bool { return q.Previous != nil && q.Next != nil }

// comparedParts leaves out what the cache does not see, and what the two bodies cannot be compared on.
func (q *inquiry) comparedParts(p *prompt.Prompt) side {
	s := side{Prompt: p, system: p.System, messages: p.Messages}
	if q.DropsAttribution && len(s.system) > 0 && s.system[0].Kind == prompt.Attribution {
		s.system, s.skipped = s.system[1:], 1
	}
	chained := serverHoldsHistory(q.Previous) || serverHoldsHistory(q.Next)
	if chained || q.CrossSession {
		s.messages = nil
	}
	if first := slices.IndexFunc(s.system, func(part prompt.Part) bool { return part.Sub >= 0 }); chained && first >= 0 {
		s.system = s.system[:first]
	}
	return s
}

func serverHoldsHistory(p *prompt.Prompt) bool {
	return p.PreviousResponseID != "" || p.Setting("conversation") != ""
}

// routeChanges are the changes that send a request to another cache altogether.
func (q *inquiry) routeChanges() (changes []Change) {
	for _, r := range []rule{modelSwitchRule, routingRule} {
		if f, ok := r.explains(q); ok {
			f.Cause = r.Name
			changes = append(changes, f.Change)
		}
	}
	return changes
}

// weigh picks the culprit.
func (q *inquiry) weigh() {
	for i, s := range q.suspects {
		if !q.wasCached(s) {
			continue
		}
		if q.largeEnough(s) {
			q.culprit = &q.suspects[i]
			return
		}
		q.tooSmall = true
	}
}

// wasCached is false for a change after the previous call's last marker.
func (q *inquiry) wasCached(s suspect) bool {
	if q.CrossSession && s.was >= q.previous.start(prompt.Messages) && s.Cause == Parameter {
		return false
	}
	return !q.markersKnown() || len(q.Previous.Markers) == 0 || s.was <= lastMarker(q.Previous)
}

// largeEnough is false where a cache reads up to the changed byte and the loss is many times what lies behind it.
func (q *inquiry) largeEnough(s suspect) bool {
	const (
		times   = 4    // allows for tokens being spread unevenly over bytes
		step    = 2048 // the coarsest interval at which entries are kept
		minimum = 4096 // the longest prefix that some model does not cache at all
	)
	// DeepSeek reads only whole stored prefixes, so there too a late change loses everything.
	if q.NeedsMarkers || q.Family == "deepseek" || q.Unfaithful || s.Location == "" {
		return true
	}
	var total, behind int64
	for position, part := range q.previous.parts() {
		if position >= s.was && (part.Cut || part.Kind == prompt.Media) {
			return true // its size says nothing of its tokens
		}
		if total += int64(part.Size); position >= s.was {
			behind += int64(part.Size)
		}
	}
	// Models that report writes keep entries at the ends of messages, so the whole block goes.
	if q.PreviousCached <= 0 && s.Field == "" {
		behind -= min(behind, int64(max(0, s.Offset)))
	}
	whole := max(q.Expected, q.PreviousPrompt)
	if q.CrossSession {
		whole = q.Expected
	}
	tokens := whole * behind / max(1, total)
	return q.Expected-q.Read <= times*tokens+step || whole-tokens < minimum
}

// doubt says why the bodies do not prove that the prefix held, or "" if they do.
func (q *inquiry) doubt() string {
	switch {
	case !q.hasBodies():
		return "no request bodies were logged"
	case q.tooSmall:
		return "what changed is too small to account for the loss"
	case q.Unfaithful:
		return "a logged body is too small for its token count"
	case q.Previous.Normalised || q.Next.Normalised:
		return "a logger rebuilt the bodies"
	case serverHoldsHistory(q.Previous) && !serverHoldsHistory(q.Next) && !q.CrossSession:
		return "the previous body holds only part of its history"
	case q.previous.cutBefore(q.Previous.Len()) || q.next.cutBefore(q.Previous.Len()):
		return "a logger cut the bodies short"
	}
	return ""
}

// hiddenBefore says why an earlier change than the one found might have gone unseen, or "" if none could.
func (q *inquiry) hiddenBefore(s *suspect) string {
	switch {
	case q.Unfaithful:
		return "a logger dropped part of the bodies, which may hide an earlier change"
	case s.Location != "" && q.previous.cutBefore(s.was), s.Location == "" && q.previous.cutBefore(q.Previous.Len()):
		return "a logger cut earlier blocks short, which may hide an earlier change"
	case s.Location != "" && s.Cause != ToolSet && s.Cause != ToolOrder && (q.previous.cutBefore(s.was+1) || q.next.cutBefore(s.Position+1)):
		return "the changed block is marked as cut short, perhaps by a logger"
	}
	return ""
}

// markersKnown reports whether markers decide what is cached and the bodies show them as they reached the provider.
func (q *inquiry) markersKnown() bool {
	if !q.NeedsMarkers || !q.hasBodies() || q.Previous.Normalised || q.Next.Normalised {
		return false
	}
	// A call that used the cache with no marker in its body got one from a gateway.
	return (len(q.Previous.Markers) > 0 || q.PreviousCached <= 0) && (len(q.Next.Markers) > 0 || q.Read == 0)
}

// lastMarker returns a position, or -1.
func lastMarker(p *prompt.Prompt) int {
	if len(p.Markers) == 0 {
		return -1
	}
	return p.Markers[len(p.Markers)-1].Position
}
