package sim

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
)

// Size bounds a benchmark workload: it ends at whichever limit comes first. One must be set.
type Size struct {
	MB    int // millions of bytes, before compression
	Calls int
	Day   int // for the workload "day": which day of the run, from 0
}

// Workloads names the benchmark workloads:
//
//	healthy         agent sessions with look-alikes and some idle expiry
//	clock           the same, with a clock in a system block of its own
//	clock-inline    the same, with a clock inside the one large system block
//	low-repetition  one-shot calls that are mostly unique text
//	long-session    one session of tiny turns; its bytes grow with the square of its calls
//	one-call        sessions of one call that share a prefix
//	no-session-ids  healthy, without session ids
//	usage-only      three applications over 30 days, with faults and without bodies
//	day             one working day of healthy traffic with a few faults; days join into one run
func Workloads() []string {
	return []string{"healthy", "clock", "clock-inline", "low-repetition", "long-session", "one-call", "no-session-ids", "usage-only", "day"}
}

// Workload returns the config of a benchmark workload. It keeps totals only.
func Workload(name string, seed uint64, size Size) (Config, error) {
	if size.MB < 0 || size.Calls < 0 || size.MB+size.Calls == 0 {
		return Config{}, errors.New("a workload needs a size in megabytes or calls")
	}
	config := Config{Seed: seed, MaxCalls: size.Calls, MaxBytes: int64(size.MB) * 1e6, TotalsOnly: true}
	app := App{Name: "agent", Users: 200, Turns: Range{10, 50}, Tools: 30, SystemTokens: 5000, PauseRate: 0.02, LookAlikes: UsualLookAlikes()}
	someFaults := []Release{{Version: "1", Faults: []Fault{
		{Name: ClockInline, Share: 0.01}, {Name: ToolOrder, From: 0.01, Share: 0.03}, {Name: FlagSection, From: 0.04, Share: 0.03},
	}}}
	lineBytes, copies := 50_000, 1 // a low estimate of a line, so that there are always enough sessions
	switch name {
	case "healthy":
	case "clock":
		app = app.With(Clock)
	case "clock-inline":
		app = app.With(ClockInline)
	case "no-session-ids":
		config.OmitSessionIDs = true
	case "low-repetition":
		app, lineBytes = App{Name: "summariser", Users: 200, Turns: Range{1, 1}, Tools: 6, SystemTokens: 300, OpenerTokens: 10_000}, 35_000
	case "one-call":
		app, lineBytes = App{Name: "classifier", Users: 200, Turns: Range{1, 1}, Tools: 6, SystemTokens: 1800, OpenerTokens: 60}, 10_000
	case "long-session":
		turns := cmp.Or(size.Calls, 100_000)
		config.Apps = []App{{Name: "agent", Sessions: 1, Turns: Range{turns, turns}, InputTokens: 1}}
		return config, nil
	case "usage-only":
		app.Releases, app.InputTokens, lineBytes, copies = someFaults, 200, 700, 3
		config.OmitBodies, config.Duration = true, 30*day
	case "day":
		app.Releases, app.OfficeHours = someFaults, true
		config.Start, config.Duration = defaultStart.AddDate(0, 0, size.Day), day
	default:
		return Config{}, fmt.Errorf("no workload %q; there are %s", name, strings.Join(Workloads(), ", "))
	}
	calls := size.Calls
	if byBytes := size.MB * 1e6 / lineBytes; calls == 0 || size.MB > 0 && byBytes < calls {
		calls = byBytes
	}
	app.Sessions = calls*2/(app.Turns.Min+app.Turns.Max)/copies + 5
	config.Duration = cmp.Or(config.Duration, min(time.Duration(app.Sessions)*20*time.Second, day))
	config.Apps = []App{app}
	for i, dialect := range []Dialect{OpenAIChat, Bedrock}[:copies-1] {
		app.Name, app.Dialect, app.Theme = "agent-"+string(dialect), dialect, Theme(i+1)
		config.Apps = append(config.Apps, app)
	}
	return config, nil
}
