package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Dialect is a provider's wire format.
type Dialect string

// Anthropic and Bedrock cache at markers; the others cache automatically.
const (
	Anthropic       Dialect = "anthropic"
	Bedrock         Dialect = "bedrock"
	OpenAIChat      Dialect = "openai-chat"
	OpenAIResponses Dialect = "openai-responses"
	Gemini          Dialect = "gemini"
)

// Dialects lists every dialect.
func Dialects() []Dialect {
	return []Dialect{Anthropic, Bedrock, OpenAIChat, OpenAIResponses, Gemini}
}

// Config describes a run. Equal configs give equal bytes.
type Config struct {
	Seed     uint64
	Start    time.Time     // default 2026-12-01 00:00 UTC
	Duration time.Duration // sessions start within it and may end later; default a minute per session
	Apps     []App

	OmitBodies     bool // log usage only
	OmitSessionIDs bool
	OmitLabels     bool // no app, version, user or region

	MaxCalls   int   // stop after this many calls; 0 for no limit
	MaxBytes   int64 // stop after the line that reaches this size; 0 for no limit
	TotalsOnly bool  // leave Truth.Calls empty, so that memory stays bounded
}

// App is one application's traffic. Only Name is required.
type App struct {
	Name    string
	Theme   Theme   // what its prompts talk about; default Shop
	Dialect Dialect // default Anthropic
	Model   string  // default: a current model of the dialect
	// TTL is the lifetime that markers ask for: 5 minutes (default) or an hour.
	// Automatic caches keep a prefix for 30 minutes, whatever it says.
	TTL time.Duration

	Sessions    int   // default 20
	Users       int   // default 8
	Turns       Range // calls in a session's main thread; default 8 to 14
	OfficeHours bool  // start sessions from 08:00 to 18:00; needs whole days from midnight
	Burst       int   // start sessions in groups of this size, one call sent ahead (see ColdFanOut)

	Think     time.Duration // typical gap before a user's turn; default 30 s, and no gap passes 3 minutes
	PauseRate float64       // chance that a user's turn follows a long pause
	Pause     time.Duration // the longest pause; default 50 minutes, the shortest is 6

	Tools        int // default 14, at least 6
	SystemTokens int // default 2,500
	InputTokens  int // typical tool result; default 600
	OpenerTokens int // a document pasted into a session's first message; default none

	LookAlikes LookAlikes
	MissRate   float64 // chance that the provider misses for no visible reason

	// Releases are in time order, and a session stays on the one it started on. The first serves
	// whatever no later one takes. The default is a healthy version "1".
	Releases []Release
}

// Range is an inclusive range of counts.
type Range struct{ Min, Max int }

// LookAlikes are harmless calls that share a session's id and make its reads fall.
type LookAlikes struct {
	Titles    float64 // chance, per session, of a title call to a small model
	Subagents float64 // chance, per turn, of a subagent with its own tools and history
	Forks     float64 // chance, per turn, of a side question on the same history
	Rewinds   float64 // chance, per turn, that the user goes back two turns
}

// UsualLookAlikes is a mix like a coding agent's.
func UsualLookAlikes() LookAlikes {
	return LookAlikes{Titles: 0.5, Subagents: 0.03, Forks: 0.03, Rewinds: 0.03}
}

// Release is a version of an application, with all the faults that it has: none is inherited.
type Release struct {
	Version  string
	At       time.Time
	Share    float64 // of the sessions that start after At; 0 means all
	MissRate float64 // added to the application's
	Faults   []Fault
}

// Fault plants a fault in some sessions. Each session draws one number in [0, 1) and has the fault if
// that falls in [From, From+Share), so faults whose intervals do not meet hit different sessions.
type Fault struct {
	Name  FaultName
	Share float64 // 0 means all
	From  float64
	Every int  // turns between changes, for faults that strike now and then; default 5
	Fixed bool // send the remedied layout instead
}

// With returns the application with a single release, "1", that has these faults in every session.
func (a App) With(names ...FaultName) App {
	release := Release{Version: "1"}
	for _, name := range names {
		release.Faults = append(release.Faults, Fault{Name: name})
	}
	a.Releases = []Release{release}
	return a
}

// Fixed returns a copy of the config in which the named faults are remedied and all else is the same.
func (c Config) Fixed(names ...FaultName) Config {
	c.Apps = slices.Clone(c.Apps)
	for a := range c.Apps {
		releases := slices.Clone(c.Apps[a].Releases)
		for r := range releases {
			faults := slices.Clone(releases[r].Faults)
			for f := range faults {
				faults[f].Fixed = faults[f].Fixed || slices.Contains(names, faults[f].Name)
			}
			releases[r].Faults = faults
		}
		c.Apps[a].Releases = releases
	}
	return c
}

const (
	day           = 24 * time.Hour
	shortTTL      = 5 * time.Minute
	shortestPause = 6 * time.Minute
)

func (a App) withDefaults() App {
	a.Dialect = cmp.Or(a.Dialect, Anthropic)
	a.Model = cmp.Or(a.Model, lineups[a.Dialect].usual)
	a.TTL = cmp.Or(a.TTL, shortTTL)
	a.Sessions = cmp.Or(a.Sessions, 20)
	a.Users = cmp.Or(a.Users, 8)
	a.Turns = cmp.Or(a.Turns, Range{8, 14})
	a.Burst = cmp.Or(a.Burst, 1)
	a.Think = cmp.Or(a.Think, 30*time.Second)
	a.Pause = cmp.Or(a.Pause, 50*time.Minute)
	a.Tools = cmp.Or(a.Tools, 14)
	a.SystemTokens = cmp.Or(a.SystemTokens, 2500)
	a.InputTokens = cmp.Or(a.InputTokens, 600)
	if len(a.Releases) == 0 {
		a = a.With()
	}
	return a
}

func (a App) validate(span time.Duration) error {
	switch {
	case a.Name == "":
		return errors.New("it needs a name")
	case !slices.Contains(Dialects(), a.Dialect):
		return fmt.Errorf("unknown dialect %q", a.Dialect)
	case a.Theme < Shop || a.Theme > CodeReview:
		return fmt.Errorf("unknown theme %d", a.Theme)
	case minimumTokens[a.Model] == 0:
		return fmt.Errorf("no cache rules for model %q", a.Model)
	case a.TTL != shortTTL && a.TTL != time.Hour:
		return fmt.Errorf("the TTL is %v, not 5m or 1h", a.TTL)
	case a.Turns.Min < 1 || a.Turns.Max < a.Turns.Min:
		return fmt.Errorf("%v is not a range of turns", a.Turns)
	case a.Tools < 6 || a.Tools > maxTools:
		return fmt.Errorf("it has %d tools, not 6 to %d", a.Tools, maxTools)
	case a.Pause < shortestPause:
		return fmt.Errorf("a pause of %v is under %v", a.Pause, shortestPause)
	case min(a.Sessions, a.Users, a.Burst, a.SystemTokens, a.InputTokens, a.OpenerTokens) < 0 || a.Think < 0 || span < 0:
		return errors.New("a count or duration is negative")
	case a.OfficeHours && span%day != 0:
		return errors.New("office hours need a duration of whole days")
	}
	for _, release := range a.Releases {
		for _, fault := range release.Faults {
			if !slices.Contains(Faults(a.Dialect), fault.Name) {
				return fmt.Errorf("no fault %q in dialect %s", fault.Name, a.Dialect)
			}
		}
	}
	return nil
}
