// Package detect finds the call that each call continues, and from that the breaks and their incidents.
//
// It works on values, in two steps: Link needs only hashes and counts, and Explain then needs the text of the few
// blocks that differ. What is found for a call depends only on the calls before it, in the order of Sort, so the
// result does not depend on how the calls arrived. Needs tells a store which earlier calls can matter.
package detect

import (
	"cmp"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/cachewatch/cachewatch/ingest"
	"github.com/cachewatch/cachewatch/internal/provider"
)

// How far back a call looks. A store that supplies this much gets the result of a single pass over everything.
const (
	Horizon      = time.Hour // for calls of other sessions with nearly the same tools and system prompt
	RouteDepth   = 2048      // and among so many calls with bodies of the same application, version, model and route
	AnswerDepth  = 64        // of its own answers, for the call that it continues
	SessionDepth = 256       // calls of the same session and thread
	MatchDepth   = 64        // calls with the same messages, or the same last answer
)

// Call is a logged call and what has been worked out about it.
type Call struct {
	*ingest.Call
	Key   uint64 // KeyOf(ID)
	Link  uint64 // the key of the parent that the log or the request names
	Shape *Shape // nil without a body
	Standing
	// Settled means that Standing is already known. Link leaves such a call alone and uses it only as context.
	Settled bool

	model    *provider.Model
	place    int     // among the calls with bodies on its route
	children []*Call // so far, oldest first
}

// NewCall prepares a logged call for Link. The blocks of its prompt must have their text.
func NewCall(logged *ingest.Call, shaper *Shaper) Call {
	c := Call{Call: logged, Key: KeyOf(logged.ID), Link: KeyOf(logged.ParentID), Standing: Standing{Session: logged.SessionID}}
	if p := logged.Prompt; p != nil {
		c.Link, c.Shape = cmp.Or(KeyOf(p.PreviousResponseID), c.Link), shaper.shape(p)
	}
	return c
}

// Standing is a call's place in its conversation.
type Standing struct {
	Session string // the logged id, else the parent's, else one derived from a body; empty if there is none to go by
	Parent  string // the id of the call that this one continues
	Lineage uint64 // the key of the conversation's first call
	Turn    int64  // 1 for a call with no parent

	Cacheable int64         // tokens that a child could read, if that is not simply the prompt
	Lifetime  time.Duration // of what the call left in the cache, if that is not the model's default

	CompactedAt int64 // the turn of the latest compaction
	Compactions int64 // how many there have been in quick succession
}

// KeyOf returns the number by which an id is looked up, or 0 for no id.
func KeyOf(id string) uint64 {
	if id == "" {
		return 0
	}
	return xxh3.HashString(id)
}

// ThreadKey identifies the call's logged session and thread. It is 0 without a session id.
func (c *Call) ThreadKey() uint64 {
	if c.SessionID == "" {
		return 0
	}
	return mix(KeyOf(c.SessionID), KeyOf(c.Thread))
}

// compare is the order of Sort.
func compare(a, b *Call) int {
	if order := a.StartedAt.Compare(b.StartedAt); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.Usage.Prompt(), b.Usage.Prompt()), cmp.Compare(a.Key, b.Key))
}

// Sort orders calls by time. Where a log's clock is coarse, the shorter prompt is taken to be the earlier call.
func Sort(calls []*Call) {
	type timed struct { // most comparisons then follow no pointer
		at   int64
		call *Call
	}
	order := make([]timed, len(calls))
	for i, c := range calls {
		order[i] = timed{c.StartedAt.UnixMicro(), c}
	}
	slices.SortFunc(order, func(a, b timed) int {
		if a.at != b.at {
			return cmp.Compare(a.at, b.at)
		}
		return compare(a.call, b.call)
	})
	for i := range order {
		calls[i] = order[i].call
	}
}

// Settings are what a user can change about detection.
type Settings struct {
	MinLostTokens int64   `json:"min_lost_tokens"`
	MinLostShare  float64 `json:"min_lost_share"`   // of the tokens that should have been read
	Prices        []Price `json:"prices,omitempty"` // in place of the built-in ones
}

// Price is one row of a price list, in dollars per million tokens: Model, Input, Output, Read, Write, WriteLong and the
// limits From, AboveTokens and MinTokens.
type Price = provider.Price

// DefaultSettings returns the thresholds that Claude Code publishes for its own counter of cache breaks.
func DefaultSettings() Settings { return Settings{MinLostTokens: 2000, MinLostShare: 0.05} }

// Detector finds and prices breaks. It is safe for concurrent use.
type Detector struct {
	settings Settings
	catalog  *provider.Catalog
}

// New returns a Detector.
func New(settings Settings) *Detector {
	return &Detector{settings, provider.NewCatalog(settings.Prices)}
}

func (d *Detector) modelOf(c *Call) *provider.Model {
	if c.model != nil {
		return c.model
	}
	return d.catalog.Model(c.Model)
}

// fallsShort reports whether a read is far enough below what was expected to be a break.
func (d *Detector) fallsShort(c *Call, expected, read int64) bool {
	lost := expected - read
	return c.Usage.HasCache && expected >= c.model.MinTokens && lost > c.model.Step &&
		lost >= d.settings.MinLostTokens && float64(lost) > d.settings.MinLostShare*float64(expected)
}

func mix(a, b uint64) uint64 {
	a = (a<<23 | a>>41) ^ b
	a *= 0x9e3779b97f4a7c15
	return a ^ a>>29
}

// promptTokens is the size of the prompt as sent, which is the first pass's where the usage lists several.
func (c *Call) promptTokens() int64 { return cmp.Or(c.Usage.FirstPrompt, c.Usage.Prompt()) }

func (c *Call) readTokens() int64 {
	if c.Usage.FirstPrompt > 0 {
		return c.Usage.FirstRead
	}
	return c.Usage.Read
}

// sizeIsKnown is false where the counts are missing, or sum passes that are not listed.
func (c *Call) sizeIsKnown() bool {
	return c.Usage.HasInput && (!c.Usage.Summed || c.Usage.FirstPrompt > 0)
}

func (c *Call) cacheable() int64 {
	if c.Usage.HasInput && !c.Usage.Summed {
		return c.Usage.Prompt()
	}
	return c.Cacheable
}

func (c *Call) lifetime() time.Duration { return cmp.Or(c.Lifetime, c.model.Lifetime) }

// answeringAt is when the call's cache entry became readable. The floor allows for the entry lagging the first token.
func (c *Call) answeringAt() time.Time {
	const floor, guess = 2 * time.Second, 5 * time.Second
	return c.StartedAt.Add(max(floor, cmp.Or(c.TTFT, min(cmp.Or(c.Latency, guess), guess))))
}
