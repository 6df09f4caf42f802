package sim

import (
	"maps"
	"time"

	"github.com/zeebo/xxh3"
)

const (
	lookback      = 20
	automaticStep = 128
	automaticTTL  = 30 * time.Minute
	closingTokens = 3 // what the provider appends to start the reply; never cached
)

// boundary is a place in a prompt where a cached prefix can end.
type boundary struct {
	hash     uint64 // of everything before it
	tokens   int
	position int
	marked   bool
}

// layout is a prompt as the provider sees it. It knows nothing of what was planted.
type layout struct {
	boundaries               []boundary
	end                      boundary
	everyChunk               bool
	toolTokens, staticTokens int
}

func (l *layout) add(p *piece) {
	switch {
	case p == nil:
	case l.everyChunk:
		for _, c := range p.chunks {
			l.end.hash, l.end.tokens = mix(l.end.hash, c.hash), l.end.tokens+c.tokens
			l.boundaries = append(l.boundaries, l.end)
		}
	default:
		l.end.hash, l.end.tokens = mix(l.end.hash, p.hash), l.end.tokens+p.tokens
	}
}

func (l *layout) endBlocks(count int, marked bool) {
	if !l.everyChunk {
		l.end.position += count
		l.boundaries = append(l.boundaries, boundary{l.end.hash, l.end.tokens, l.end.position, marked})
	}
}

func (l *layout) measure(r *request, markers bool) {
	*l = layout{boundaries: l.boundaries[:0], everyChunk: !markers}
	l.end.hash = mix(xxh3.HashString(r.model), xxh3.HashString(r.region))
	if r.forceful && !markers { // reasoning effort comes before everything
		l.end.hash++
	}
	for i, t := range r.tools {
		l.add(t)
		l.endBlocks(1, i == len(r.tools)-1 && r.markers != markNothing)
	}
	l.toolTokens = l.end.tokens
	if r.header != nil {
		l.add(r.header)
		l.endBlocks(1, false)
	}
	for _, section := range r.sections {
		l.add(section)
	}
	l.endBlocks(1, r.markers != markNothing)
	l.staticTokens = l.end.tokens
	if r.forceful && markers { // tool_choice costs only the messages
		l.end.hash++
	}
	for i, m := range r.history {
		l.add(m.piece)
		l.endBlocks(m.blocks(), r.marksMessage(i))
	}
}

// entry is a cached prefix. Times are Unix milliseconds.
type entry struct{ readableAt, expiresAt int64 }

// cache is the provider's store of prefixes.
type cache struct {
	entries map[uint64]entry
	sweepAt int
}

// visit is one request's meeting with the cache.
type visit struct {
	boundaries []boundary
	markers    bool
	minimum    int
	at         int64
	ttl        time.Duration
}

// lookup returns the tokens read, and whether a longer prefix was still being written.
func (c *cache) lookup(v visit) (read int, raced bool) {
	marker := -1 // position of the nearest marker at or after the boundary
	for i := len(v.boundaries) - 1; i >= 0 && v.boundaries[i].tokens >= v.minimum; i-- {
		b := v.boundaries[i]
		if b.marked {
			marker = b.position
		}
		if v.markers && (marker < 0 || marker-b.position >= lookback) {
			continue
		}
		switch e := c.entries[b.hash]; {
		case e.expiresAt < v.at:
		case e.readableAt > v.at:
			raced = true
		case v.markers:
			c.entries[b.hash] = entry{e.readableAt, max(e.expiresAt, v.at+v.ttl.Milliseconds())}
			return b.tokens, raced
		default:
			return b.tokens / automaticStep * automaticStep, raced
		}
	}
	return 0, raced
}

// store writes or renews the request's entries, and returns the size of the longest.
func (c *cache) store(v visit, firstTokenAt int64) (stored int) {
	if len(c.entries) >= c.sweepAt {
		maps.DeleteFunc(c.entries, func(_ uint64, e entry) bool { return e.expiresAt < v.at })
		c.sweepAt = 2*len(c.entries) + 4096
	}
	for _, b := range v.boundaries {
		if b.tokens < v.minimum || v.markers && !b.marked {
			continue
		}
		e := c.entries[b.hash]
		if e.expiresAt < v.at || e.readableAt > firstTokenAt {
			e.readableAt = firstTokenAt
		}
		e.expiresAt = max(e.expiresAt, v.at+v.ttl.Milliseconds())
		c.entries[b.hash], stored = e, b.tokens
	}
	return stored
}
