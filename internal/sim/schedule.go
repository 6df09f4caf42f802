package sim

import (
	"slices"
	"time"
)

type stepKind int

const (
	mainStep stepKind = iota
	rewindStep
	forkStep
	titleStep
	subagentOpens
	subagentContinues
)

// step is one planned call. A session's plan is drawn before any fault is looked at.
type step struct {
	at        time.Time
	kind      stepKind
	turn      int  // of the main thread
	callsTool bool // the reply is a tool call, not an answer
}

const (
	shortestGap = 8 * time.Second // longer than any reply takes
	longestGap  = 3 * time.Minute
	headStart   = 10 * time.Second // of the call sent ahead of a burst
)

// startOf spreads sessions over the run, in order, each somewhere in a slot of its own.
func (a *application) startOf(index int) time.Time {
	const opens, hours = 8 * time.Hour, 10 * time.Hour
	span := a.span
	if a.OfficeHours {
		span = span / day * hours
	}
	group, member := index/a.Burst, index%a.Burst
	slot := span / time.Duration((a.Sessions+a.Burst-1)/a.Burst)
	offset := slot*time.Duration(group) + a.random.named("start").numbered(uint64(group)).duration(0, slot*3/4)
	if a.OfficeHours {
		offset = offset/hours*day + opens + offset%hours
	}
	if member > 0 {
		offset += headStart + time.Duration(member)*20*time.Millisecond
	}
	return a.start.Add(offset).Truncate(time.Millisecond)
}

func (a *application) plan(start time.Time, random *stream) []step {
	turns := random.between(a.Turns.Min, a.Turns.Max)
	steps := make([]step, 0, turns+1)
	at, sinceRewind := start, 0
	soon := func() time.Time {
		at = at.Add(random.duration(shortestGap, 2*shortestGap))
		return at
	}
	for turn := range turns {
		main := step{at: at, turn: turn, callsTool: random.chance(0.7) && turn < turns-1}
		if sinceRewind++; random.chance(a.LookAlikes.Rewinds) && sinceRewind > rewindDepth+1 {
			main.kind, sinceRewind = rewindStep, 0
		}
		steps = append(steps, main)
		if turn == 0 && a.Burst > 1 {
			at = at.Add(headStart)
		}
		if turn == 0 && random.chance(a.LookAlikes.Titles) {
			steps = append(steps, step{at: soon(), kind: titleStep})
		}
		if random.chance(a.LookAlikes.Forks) {
			steps = append(steps, step{at: soon(), kind: forkStep, turn: turn})
		}
		if random.chance(a.LookAlikes.Subagents) {
			steps = append(steps, step{at: soon(), kind: subagentOpens, callsTool: true})
			for left := random.between(1, 3); left > 0; left-- {
				steps = append(steps, step{at: soon(), kind: subagentContinues, callsTool: left > 1})
			}
		}
		switch {
		case main.callsTool:
			soon()
		case random.chance(a.PauseRate):
			at = at.Add(random.duration(shortestPause, a.Pause))
		default:
			think := time.Duration(random.around(int(a.Think.Milliseconds()))) * time.Millisecond
			at = at.Add(min(max(think, shortestGap), longestGap))
		}
	}
	return steps
}

func (a *application) releaseAt(start time.Time, random stream) *Release {
	for i, release := range slices.Backward(a.Releases) {
		if !start.Before(release.At) && (release.Share == 0 || random.named(release.Version).chance(release.Share)) {
			return &a.Releases[i]
		}
	}
	return &a.Releases[0]
}

// agenda is a heap of sessions by the time of their next call.
type agenda []*session

func (q agenda) Len() int           { return len(q) }
func (q agenda) Less(i, j int) bool { return q[i].due().Before(q[j].due()) }
func (q agenda) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *agenda) Push(s any)        { *q = append(*q, s.(*session)) }

func (q *agenda) Pop() any {
	last := len(*q) - 1
	s := (*q)[last]
	(*q)[last], *q = nil, (*q)[:last]
	return s
}
