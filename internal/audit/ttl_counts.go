package audit

import (
	"slices"
	"time"
)

// countsReplay predicts reads from token counts and times alone. A call reads what its parent cached if that is still
// alive. If not, it reads the prefix that sessions share, if any call to the model has kept that alive.
type countsReplay struct {
	calls  []*call
	idle   map[*call]time.Duration // since the call before to the same model
	shared map[string]int64        // tokens that a model's conversations open with
	held   float64                 // the share of a living parent's cache that calls really read
}

func newCountsReplay(calls []*call) *countsReplay {
	r := &countsReplay{calls: calls, idle: map[*call]time.Duration{}, shared: map[string]int64{}, held: 1}
	last, openingReads := map[string]time.Time{}, map[string][]int64{}
	var offered, taken int64
	for _, c := range calls {
		r.idle[c], last[c.model.Name] = c.StartedAt.Sub(last[c.model.Name]), c.StartedAt
		switch {
		case !c.predictable():
		case c.continuesCache() && c.gap() <= c.parent.lifetime():
			offered, taken = offered+c.inherited(), taken+min(c.Usage.Read, c.inherited())
		case r.idle[c] <= c.lifetime():
			openingReads[c.model.Name] = append(openingReads[c.model.Name], c.Usage.Read)
		}
	}
	for model, reads := range openingReads {
		slices.Sort(reads)
		r.shared[model] = reads[len(reads)/2]
	}
	if offered > 0 {
		r.held = float64(taken) / float64(offered)
	}
	return r
}

func (c *call) continuesCache() bool {
	return c.parent != nil && c.parent.model.Name == c.model.Name && c.CompactedAt != c.Turn
}

// read predicts a call's read if entries live so long, or as long as they did for 0.
func (r *countsReplay) read(c *call, lifetime time.Duration) int64 {
	switch {
	case lifetime > 0:
	case c.parent != nil:
		lifetime = c.parent.lifetime()
	default:
		lifetime = c.lifetime()
	}
	if c.continuesCache() && c.gap() <= lifetime {
		return c.inherited()
	}
	if r.idle[c] <= lifetime {
		return min(r.shared[c.model.Name], c.Usage.Read+c.Usage.Written)
	}
	return 0
}

func (r *countsReplay) fit() (fit Fit) {
	for _, c := range r.calls {
		if c.predictable() {
			fit.add(c.Usage.Prompt(), c.Usage.Read, r.read(c, 0))
		}
	}
	return fit
}

// cost moves each logged read by as much as the lifetime moves its prediction. Some of what a longer life keeps would
// have broken for other reasons, as often as it does after short gaps.
func (r *countsReplay) cost(lifetime time.Duration) (dollars float64) {
	for _, c := range r.calls {
		if !c.predictable() {
			continue
		}
		change := float64(r.read(c, lifetime) - r.read(c, 0))
		if change > 0 {
			change *= r.held
		}
		read := min(max(c.Usage.Read+int64(change), 0), c.Usage.Read+c.Usage.Written)
		cost, _ := c.costOn(c.model, withRead(c.logged(), read, lifetime == longTTL))
		dollars += cost
	}
	return dollars
}
