package queries

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cachewatch/cachewatch/detect"
	"github.com/cachewatch/cachewatch/ingest"
)

// callSet holds each call once. A source without response ids knows a call by its request id, so a record whose id
// is its request id is the same call as any record with that request id.
type callSet struct {
	rows      []*callRow
	byKey     map[uint64]int
	byRequest map[uint64]int // nil until a record is known by its request id, which most logs have none of
}

func newCallSet(size int) *callSet {
	return &callSet{byKey: make(map[uint64]int, size)}
}

func knownByRequest(r *callRow) bool { return r.ID == r.RequestID }

// find returns the position of the call that r is a record of, or -1.
func (set *callSet) find(r *callRow) int {
	if i, ok := set.byKey[r.Key]; ok {
		return i
	}
	if set.byRequest == nil && knownByRequest(r) {
		set.byRequest = map[uint64]int{}
		for i, row := range set.rows {
			set.index(row, i)
		}
	}
	if i, ok := set.byRequest[detect.KeyOf(r.RequestID)]; ok && (knownByRequest(r) || knownByRequest(set.rows[i])) {
		return i
	}
	return -1
}

func (set *callSet) add(r *callRow) {
	i := set.find(r)
	if i < 0 {
		i, set.rows = len(set.rows), append(set.rows, r)
	} else {
		r = merge(set.rows[i], r)
		set.rows[i] = r
	}
	set.index(r, i)
}

func (set *callSet) index(r *callRow, i int) {
	set.byKey[r.Key] = i
	if set.byRequest != nil && r.RequestID != "" {
		set.byRequest[detect.KeyOf(r.RequestID)] = i
	}
}

// merge makes one call of two records, with the best of both. Only on a tie does it matter which came first.
func merge(first, second *callRow) *callRow {
	best, rest := first, second
	if compareRecords(second, first) > 0 {
		best, rest = second, first
	}
	c, other := *best.Call.Call, rest.Call.Call
	merged := &callRow{Call: detect.Call{Call: &c, Key: best.Key, Link: cmp.Or(best.Link, rest.Link), Shape: best.Shape}, run: first.run}
	if knownByRequest(best) && !knownByRequest(rest) {
		c.ID, merged.Key = other.ID, rest.Key
	}
	if c.Prompt == nil || (c.Prompt.Normalised && other.Prompt != nil && !other.Prompt.Normalised) {
		c.Prompt, merged.Shape = other.Prompt, rest.Shape
	}
	if other.StartedAt.Before(c.StartedAt) {
		c.StartedAt = other.StartedAt
	}
	if compareUsage(other.Usage, c.Usage) > 0 {
		c.Usage = other.Usage
	}
	if c.SessionID == "" {
		c.SessionID, c.Thread = other.SessionID, other.Thread
	}
	for ours, theirs := range map[*string]string{
		&c.RequestID: other.RequestID, &c.App: other.App, &c.Version: other.Version, &c.User: other.User, &c.Model: other.Model,
		&c.Tier: other.Tier, &c.Diagnosis: other.Diagnosis, &c.Route.Host: other.Route.Host, &c.Route.Account: other.Route.Account,
		&c.Route.Region: other.Route.Region, &c.Route.Deployment: other.Route.Deployment,
	} {
		*ours = cmp.Or(*ours, theirs)
	}
	c.TTFT, c.Latency = cmp.Or(c.TTFT, other.TTFT), cmp.Or(c.Latency, other.Latency)
	if c.Facts |= other.Facts &^ (ingest.Copied | ingest.Opens); merged.Link != 0 {
		c.Facts &^= ingest.Opens
	}
	if len(other.Labels) > 0 {
		c.Labels = maps.Clone(other.Labels)
		maps.Copy(c.Labels, best.Labels)
	}
	merged.Session = c.SessionID
	return merged
}

// compareRecords ranks the records of a call by whose word counts on where it belongs.
func compareRecords(a, b *callRow) int {
	rank := func(r *callRow) (points int) {
		for _, holds := range [...]bool{
			!r.Facts.Has(ingest.Copied), !knownByRequest(r), r.SessionID != "", r.Link != 0 || r.Facts.Has(ingest.Opens), r.Thread == "",
		} {
			if points *= 2; holds {
				points++
			}
		}
		return points
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(b.SessionID, a.SessionID), cmp.Compare(b.Thread, a.Thread))
}

// compareUsage prefers the fuller and the later count: output grows as an answer is logged, and a time bucket as it fills.
func compareUsage(a, b ingest.Usage) int {
	figures := func(u ingest.Usage) []int64 {
		reported := int64(0)
		if u.HasCache {
			reported = 1
		}
		return []int64{reported, u.Output, u.Prompt(), u.WrittenLong, u.FirstPrompt, u.Read}
	}
	return slices.Compare(figures(a), figures(b))
}

// saysTheSame reports whether storing b in place of a would change nothing that the log said.
func saysTheSame(a, b *callRow) bool {
	return a.Prompt == b.Prompt && !slices.ContainsFunc(loggedColumns, func(c column[callRow]) bool { return c.value(a) != c.value(b) })
}
