package detect

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/cachewatch/cachewatch/diffprefix"
	"github.com/cachewatch/cachewatch/ingest"
	"github.com/cachewatch/cachewatch/internal/provider"
	"github.com/cachewatch/cachewatch/prompt"
)

// Scope says what a broken call was compared with.
type Scope string

// The scopes.
const (
	InSession    Scope = "session"
	CrossSession Scope = "cross-session"
)

// Trigger is an event that came with a break. It is not a cause, but it is the best clue where none is known.
type Trigger string

// The triggers, most telling first.
const (
	Resume   Trigger = "resume"
	Upgrade  Trigger = "upgrade"
	Fork     Trigger = "fork"
	UserTurn Trigger = "user-turn"
)

// Break is a call that read less from the cache than it should have, and why.
type Break struct {
	Call, Previous *Call
	Scope          Scope
	diffprefix.Finding
	Kind           diffprefix.Kind
	Triggers       []Trigger
	Gap            time.Duration // start to start
	Expected, Read int64
	Incident       string // empty for a break of the kind "expected"
}

// Lost returns the tokens that should have been read and were not.
func (b *Break) Lost() int64 { return b.Expected - b.Read }

// Blocks returns the blocks whose text Explain will read: those that only one of the two prompts has.
func (s *Suspect) Blocks() (blocks []*prompt.Block) {
	a, b := s.Previous.Prompt, s.Call.Prompt
	if a == nil || b == nil {
		return nil
	}
	sections := [][2][]prompt.Part{{a.Tools, b.Tools}, {a.System, b.System}, {a.Messages, b.Messages}}
	if s.crossSession {
		sections = sections[:2]
	}
	for _, pair := range sections {
		for _, part := range slices.Concat(missingFrom(pair[0], pair[1]), missingFrom(pair[1], pair[0])) {
			blocks = append(blocks, part.Block)
		}
	}
	return blocks
}

// Explain names the causes, on all cores. It drops a suspect whose text shows that the other session's prefix was
// not its own after all.
func (d *Detector) Explain(suspects []*Suspect) []*Break {
	breaks := make([]*Break, len(suspects))
	var (
		workers sync.WaitGroup
		next    atomic.Int64
	)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(suspects)); i = next.Add(1) - 1 {
				breaks[i] = d.explain(suspects[i])
			}
		})
	}
	workers.Wait()
	return slices.DeleteFunc(breaks, func(b *Break) bool { return b == nil })
}

func (d *Detector) explain(s *Suspect) *Break {
	c, previous := s.Call, s.Previous
	b := &Break{
		Call: c, Previous: previous, Scope: InSession, Gap: c.StartedAt.Sub(previous.StartedAt),
		Expected: c.expectedFrom(previous), Read: c.readTokens(),
	}
	if s.crossSession {
		expected, short := d.expectedAcrossSessions(c, previous)
		if !short {
			return nil
		}
		b.Scope, b.Expected = CrossSession, expected
	} else {
		b.Triggers = s.triggers()
	}
	b.Finding = diffprefix.Explain(s.pair(b))
	info, _ := diffprefix.Lookup(b.Cause)
	b.Kind = info.Kind
	const loop = 3
	if b.Cause == diffprefix.Compaction && c.CompactedAt == c.Turn && c.Compactions >= loop {
		b.Kind, b.Place = diffprefix.Fault, ""
		b.Summary = fmt.Sprintf("compaction loops: %d in a row, each within a few turns of the last", c.Compactions)
	}
	b.Incident = b.fingerprint()
	return b
}

func (s *Suspect) pair(b *Break) diffprefix.Pair {
	c, previous := s.Call, s.Previous
	pair := diffprefix.Pair{
		Previous: previous.Prompt, Next: c.Prompt, CrossSession: s.crossSession,
		PreviousModel: c.model.Name, Model: c.model.Name,
		RouteChange: routeChange(previous, c), Gap: b.Gap, Lifetime: previous.lifetime(),
		Family: c.model.Family, NeedsMarkers: c.model.NeedsMarkers && !c.cachedUnmarked() && !previous.cachedUnmarked(),
		Lookback: c.model.Lookback, StripsThinking: c.model.StripsThinking,
		DropsAttribution: c.model.DropsAttribution(c.Route.Host) || b.Read > 0 && c.model.Family == "anthropic",
		Compacted:        s.compacted, Racing: s.racing, Unfaithful: c.bodyIsTooSmall() || previous.bodyIsTooSmall(),
		PreviousPrompt: previous.cacheable(), PreviousCached: -1, Prompt: c.promptTokens(), Expected: b.Expected, Read: b.Read,
	}
	if !s.crossSession { // the provider compared the call with another than our sibling
		pair.Diagnosis = c.Diagnosis
	}
	if !provider.SameModel(previous.Model, c.Model) {
		if pair.PreviousModel = previous.model.Name; pair.PreviousModel == pair.Model {
			pair.PreviousModel, pair.Model = previous.Model, c.Model
		}
	}
	if u := previous.Usage; u.HasCache && !u.Summed && (previous.model.NeedsMarkers || u.Written > 0) {
		pair.PreviousCached = u.Read + u.Written
	}
	return pair
}

// cachedUnmarked reports whether something past the logger, such as a gateway, adds markers that the body lacks.
func (c *Call) cachedUnmarked() bool {
	return c.Prompt != nil && len(c.Prompt.Markers) == 0 && c.Usage.Read+c.Usage.Written > 0
}

// bodyIsTooSmall reports whether the body has fewer bytes than its tokens need: no tokenizer is that dense.
// Hidden prompts, encrypted reasoning and media add tokens without text, hence the allowance.
func (c *Call) bodyIsTooSmall() bool {
	const hidden, fewestBytesPerToken = 3000, 1.2
	p := c.Prompt
	if p == nil || p.PreviousResponseID != "" || !c.sizeIsKnown() ||
		float64(bytesOf(p.Tools, p.System, p.Messages)) >= fewestBytesPerToken*float64(c.promptTokens()-hidden) {
		return false
	}
	return !slices.ContainsFunc(p.Messages, func(part prompt.Part) bool {
		return part.Kind == prompt.Media || part.Kind == prompt.Thinking || part.Kind == prompt.Compaction
	})
}

func routeChange(a, b *Call) string {
	switch {
	case differ(a.Route.Account, b.Route.Account):
		return "account"
	case differ(a.Route.Region, b.Route.Region):
		return "region"
	case differ(a.Route.Deployment, b.Route.Deployment):
		return "deployment"
	case differ(a.Route.Host, b.Route.Host):
		return "host"
	case a.Prompt != nil && b.Prompt != nil && a.routingKey() != b.routingKey():
		return "prompt_cache_key"
	}
	return ""
}

func (s *Suspect) triggers() (triggers []Trigger) {
	c := s.Call
	if c.Facts.Has(ingest.Resumed) || (otherSession(c, s.Previous) && !s.fork) {
		triggers = append(triggers, Resume)
	}
	if differ(c.Version, s.Previous.Version) {
		triggers = append(triggers, Upgrade)
	}
	if s.fork {
		triggers = append(triggers, Fork)
	}
	if c.Facts.Has(ingest.NewTurn) || (!s.compacted && c.answersAPerson()) {
		triggers = append(triggers, UserTurn)
	}
	return triggers
}

func (c *Call) answersAPerson() bool {
	if c.Prompt == nil {
		return false
	}
	spoke := false
	for _, part := range slices.Backward(c.Prompt.Messages) {
		switch {
		case part.Kind == prompt.ToolResult:
			return false
		case part.Role == prompt.RoleAssistant:
			return spoke
		}
		spoke = spoke || part.Role == prompt.RoleUser
	}
	return spoke && c.Prompt.PreviousResponseID != ""
}

// fingerprintVersion must change whenever a fingerprint's parts do. Triage is kept by id, so that needs a migration.
const fingerprintVersion = "1"

// fingerprint holds nothing that differs between sessions, so one problem has one id on every machine.
func (b *Break) fingerprint() string {
	place := b.Place
	switch b.Kind {
	case diffprefix.Expected:
		return ""
	case diffprefix.Unexplained:
		place = b.Call.model.Name + " " + string(cmp.Or(b.Triggers...))
	}
	return incidentID(b.Call.App, string(b.Cause), string(b.Location), place)
}

func incidentID(app, cause, location, place string) string {
	key := strings.Join([]string{fingerprintVersion, app, cause, location, place}, "\x00")
	return fmt.Sprintf("%016x", xxh3.HashString(key))[:12]
}
