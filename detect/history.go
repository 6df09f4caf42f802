package detect

import (
	"slices"

	"github.com/cachewatch/cachewatch/ingest"
	"github.com/cachewatch/cachewatch/internal/sketch"
)

// history indexes the calls so far, so that no call is compared with more than a bounded number of others.
type history struct {
	byKey    map[uint64]*Call
	byThread index
	byTip    index
	byAnchor index
	byStatic index            // within a cache
	byBand   map[uint64]*Call // within a cache: the latest call whose static sketch has the band

	onRoute map[uint64]int // how many calls with bodies there have been

	prefixes []uint64 // scratch
}

// index lists calls, oldest first.
type index map[uint64][]*Call

func (x index) add(key uint64, c *Call) {
	if key != 0 {
		x[key] = append(x[key], c)
	}
}

func (x index) latest(key uint64, most int) []*Call {
	calls := x[key]
	return calls[max(0, len(calls)-most):]
}

func newHistory(size int) *history {
	return &history{
		byKey: make(map[uint64]*Call, size), byThread: index{}, byTip: index{}, byAnchor: index{}, byStatic: index{},
		byBand: map[uint64]*Call{}, onRoute: map[uint64]int{},
	}
}

func (h *history) add(c, parent *Call) {
	if c.Facts.Has(ingest.Aggregate) {
		return
	}
	h.byKey[c.Key] = c
	h.byThread.add(c.ThreadKey(), c)
	if parent != nil {
		parent.children = append(parent.children, c)
	}
	if c.Shape == nil {
		return
	}
	h.byTip.add(c.Shape.Tip, c)
	for _, anchor := range slices.Compact(slices.Clone(c.Shape.Anchors[:])) {
		h.byAnchor.add(anchor, c)
	}
	route := c.routeKey()
	h.onRoute[route]++
	c.place = h.onRoute[route]
	cache := c.cacheKey(route)
	h.byStatic.add(mix(cache, c.Shape.Static), c)
	for band := range (*sketch.Sketch)(&c.Shape.StaticSketch).Bands() {
		h.byBand[mix(cache, band)] = c
	}
}

func (h *history) thread(c *Call) []*Call { return h.byThread.latest(c.ThreadKey(), SessionDepth) }

func (c *Call) childless() bool { return len(c.children) == 0 }

// cacheKey is equal for calls that could share a prefix.
func (c *Call) cacheKey(route uint64) uint64 { return mix(route, KeyOf(c.routingKey())+1) }

// routeKey has the version in it, because a release is expected to start cold.
func (c *Call) routeKey() (key uint64) {
	for _, part := range [...]string{
		c.App, c.Version, c.model.Name, c.Route.Host, c.Route.Account, c.Route.Region, c.Route.Deployment,
	} {
		key = mix(key, KeyOf(part)+1)
	}
	return key
}

// routingKey is the request's prompt_cache_key, where the provider goes by it.
func (c *Call) routingKey() string {
	if c.Prompt == nil || c.model.NeedsMarkers {
		return ""
	}
	return c.Prompt.CacheKey
}

// Needs returns the numbers by which the unsettled calls look up earlier ones. Link must be given the calls with such
// a Key or Link, the latest SessionDepth with such a ThreadKey, the latest MatchDepth with such a Tip or anchor, and the
// latest RouteDepth calls with bodies on each route within the Horizon.
func Needs(calls []*Call) []uint64 {
	needs := map[uint64]bool{}
	listedFrom := map[uint64]int{} // for a prefix, the block from which its own prefixes are in needs
	var prefixes []uint64
	for _, c := range calls {
		if c.Settled {
			continue
		}
		needs[c.ThreadKey()], needs[c.Link] = true, true
		if c.Prompt == nil {
			continue
		}
		prefixes = appendPrefixes(prefixes[:0], c)
		_, from := lastAnswers(c.Prompt.Messages)
		for i := len(prefixes) - 1; i >= from; i-- {
			if done, listed := listedFrom[prefixes[i]]; listed && done <= from {
				break
			}
			listedFrom[prefixes[i]] = from
			needs[prefixes[i]], needs[c.Prompt.Messages[i].Hash] = true, true
		}
	}
	for _, c := range calls {
		delete(needs, c.Key)
	}
	delete(needs, 0)
	keys := make([]uint64, 0, len(needs))
	for key := range needs {
		keys = append(keys, key)
	}
	return keys
}

// appendPrefixes appends the Tip that each prefix of the call's messages would have.
func appendPrefixes(prefixes []uint64, c *Call) []uint64 {
	var hash uint64
	for _, part := range c.Prompt.Messages {
		hash = mix(hash, part.Hash)
		prefixes = append(prefixes, hash)
	}
	return prefixes
}
