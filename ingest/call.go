package ingest

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/cachewatch/cachewatch/prompt"
)

// Call is one model call as a log records it. Empty strings and zero durations mean that the log does not say.
type Call struct {
	ID        string // the response's id, else the record's, else derived from content
	RequestID string // the provider's request id, by which a source without response ids knows the call
	StartedAt time.Time
	SessionID string
	Thread    string // tells apart the agents that share a session id
	ParentID  string // the call that this one continues, by the log's own links

	App, Version, User string
	Model              string
	Tier               string // "batch", "flex" or "fast", which change the price
	Route              Route
	Labels             map[string]string // those that have no field of their own

	Usage         Usage
	TTFT, Latency time.Duration
	Diagnosis     string // the provider's own reason for a miss, as logged
	Facts         Facts
	Prompt        *prompt.Prompt // nil without a body
	Source        Source
}

// Route is what decides which cache a call reaches.
type Route struct {
	Host       string `json:"host,omitempty"`
	Account    string `json:"account,omitempty"`
	Region     string `json:"region,omitempty"`
	Deployment string `json:"deployment,omitempty"`
}

// Source is where a record starts.
type Source struct {
	File string
	Line int64
}

func (s Source) String() string { return fmt.Sprintf("%s:%d", s.File, s.Line) }

// Facts is a set of things that a log says about a call. The values are stored, so they never change.
type Facts uint32

// The facts.
const (
	Opens     Facts = 1 << iota // it starts a conversation, so it has no parent
	Compacted                   // a summary replaced the history just before it
	Resumed                     // the session was resumed just before it
	Forked                      // it is the first call of a fork
	NewTurn                     // it answers a person, not a tool
	Copied                      // the record is a fork's replay of a call that belongs to another session
	Aggregate                   // the record sums many calls, or is from a batch: it has no parent and is none
)

// Has reports whether fact is in the set.
func (f Facts) Has(fact Facts) bool { return f&fact != 0 }

// Usage is a call's token counts. The four are disjoint, whatever the wire format's convention was.
type Usage struct {
	Uncached, Read, Written, Output int64
	WrittenLong                     int64 // the part of Written that is billed as long-lived (1 hour, 12 hours)

	HasInput  bool // false if the provider reported nothing, or only zeros
	HasCache  bool // false if it reported no cache counts; Uncached then holds the whole prompt
	HasOutput bool

	// Summed means that the counts add up several passes of the model, as with server-side tools.
	// If the passes are listed, FirstPrompt and FirstRead are the first one's and LastPrompt the last one's.
	Summed                             bool
	FirstPrompt, FirstRead, LastPrompt int64
}

// Prompt returns the size of the prompt in tokens.
func (u Usage) Prompt() int64 { return u.Uncached + u.Read + u.Written }

// mostTokens is far above any context window; mostSummedTokens, above a month of a large company's traffic.
const (
	mostTokens       = 1e9
	mostSummedTokens = 1e15
)

const longestCall = 30 * 24 * time.Hour

var earliestTime = time.Date(2015, 1, 1, 0, 0, 0, 0, time.UTC)

// check holds the invariants that everything after ingest relies on.
func (c *Call) check(now time.Time) error {
	switch {
	case c.StartedAt.IsZero():
		return errNoTime
	case c.StartedAt.Before(earliestTime) || c.StartedAt.Sub(now) > 366*24*time.Hour:
		return fmt.Errorf("impossible time %s", c.StartedAt.UTC().Format(time.RFC3339))
	}
	most := int64(mostTokens)
	if c.Facts.Has(Aggregate) {
		most = mostSummedTokens
	}
	u := &c.Usage
	for _, count := range [...]int64{u.Uncached, u.Read, u.Written, u.WrittenLong, u.Output, u.FirstPrompt, u.FirstRead, u.LastPrompt} {
		if count < 0 || count > most {
			return fmt.Errorf("impossible token count %d", count)
		}
	}
	for _, wait := range [...]time.Duration{c.TTFT, c.Latency} {
		if wait < 0 || wait > longestCall {
			return fmt.Errorf("impossible duration %s", wait)
		}
	}
	return nil
}

// settle brings a checked call into the one form that it has in a store.
func (c *Call) settle() {
	c.StartedAt = c.StartedAt.UTC().Truncate(time.Microsecond)
	c.TTFT, c.Latency = c.TTFT.Round(time.Millisecond), c.Latency.Round(time.Millisecond)
	c.Usage.WrittenLong = min(c.Usage.WrittenLong, c.Usage.Written)
	if c.Usage.Prompt() == 0 {
		c.Usage.HasInput, c.Usage.HasCache = false, false
		c.Usage.HasOutput = c.Usage.Output > 0
	}
	if c.ID = cmp.Or(c.ID, c.RequestID); c.ID == "" {
		c.ID = c.contentID()
	}
}

// contentID does not depend on how the record was spelled, so that a reformatted copy of a log doubles nothing.
func (c *Call) contentID() string {
	u := c.Usage
	key := fmt.Appendf(nil, "%d %q %q %q %q %q %q %d %d %d %d %d %d", c.StartedAt.UnixMicro(), c.SessionID, c.Thread, c.App,
		c.User, c.Model, c.Route, u.Uncached, u.Read, u.Written, u.Output, c.TTFT, c.Latency)
	if c.Prompt != nil {
		for i := range c.Prompt.Len() {
			part, _ := c.Prompt.At(i)
			key = binary.LittleEndian.AppendUint64(key, part.Hash)
		}
	}
	return fmt.Sprintf("call_%x", xxh3.Hash128(key).Bytes())[:29]
}
