package sim

import (
	"testing"
	"time"
)

// prefix is a prompt of blocks of 100 tokens, with a marker on the last.
func prefix(blocks int, markers bool, at time.Duration) visit {
	v := visit{markers: markers, minimum: 1000, at: defaultStart.Add(at).UnixMilli(), ttl: shortTTL}
	for i := 1; i <= blocks; i++ {
		v.boundaries = append(v.boundaries, boundary{hash: uint64(i), tokens: 100 * i, position: i, marked: i == blocks})
	}
	return v
}

func TestCacheRules(t *testing.T) {
	const second, minute = time.Second, time.Minute
	marked := func(blocks int, at time.Duration) visit { return prefix(blocks, true, at) }
	automatic := func(blocks int, at time.Duration) visit { return prefix(blocks, false, at) }
	for name, test := range map[string]struct {
		visits []visit
		read   int // by the last
		raced  bool
	}{
		"an entry 19 back is found":      {visits: []visit{marked(12, 0), marked(31, minute)}, read: 1200},
		"an entry 20 back is not":        {visits: []visit{marked(12, 0), marked(32, minute)}},
		"entries lie only at markers":    {visits: []visit{marked(15, 0), marked(14, minute)}},
		"a short prefix is not cached":   {visits: []visit{marked(9, 0), marked(12, minute)}},
		"the TTL runs from the start":    {visits: []visit{marked(12, 0), marked(12, shortTTL+second)}},
		"a read renews the entry":        {visits: []visit{marked(12, 0), marked(14, 4*minute), marked(13, 8*minute)}, read: 1200},
		"no read before the first token": {visits: []visit{marked(12, 0), marked(12, second)}, raced: true},
		"automatic reads go in steps":    {visits: []visit{automatic(15, 0), automatic(14, minute)}, read: 1280},
		"automatic has no lookback":      {visits: []visit{automatic(13, 0), automatic(60, minute)}, read: 1280},
	} {
		c := cache{entries: map[uint64]entry{}}
		read, raced := 0, false
		for _, v := range test.visits {
			read, raced = c.lookup(v)
			c.store(v, v.at+2000)
		}
		if read != test.read || raced != test.raced {
			t.Errorf("%s: read %d, raced %v", name, read, raced)
		}
	}
}
