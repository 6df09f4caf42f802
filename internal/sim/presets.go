package sim

import "time"

//go:generate go run ./cmd/simulate example --out ../../examples/traffic.jsonl.zst

// Example is the story in examples/traffic.jsonl.zst: three applications from 10 to 18 December 2026, mostly
// healthy. On the 15th, release 412 of checkout-agent brings the four classic faults, each in other sessions.
// Release 413, late on the 17th, fixes the tool order alone.
func Example() Config {
	december := func(day, hour, minute int) time.Time {
		return time.Date(2026, time.December, day, hour, minute, 0, 0, time.UTC)
	}
	unfixed := []Fault{
		{Name: ClockInline, Share: 0.14},
		{Name: FlagSection, From: 0.14, Share: 0.18},
		{Name: TempPath, From: 0.32, Share: 0.16, Every: 7},
	}
	lookAlikes := LookAlikes{Titles: 0.4, Subagents: 0.01, Forks: 0.01, Rewinds: 0.01}
	return Config{Seed: 1, Start: december(10, 0, 0), Duration: 9 * day, Apps: []App{
		{
			Name: "checkout-agent", Theme: Shop, Dialect: Anthropic, Model: "claude-opus-5",
			Sessions: 135, Users: 12, Turns: Range{13, 23}, OfficeHours: true, PauseRate: 0.04,
			Tools: 12, SystemTokens: 2200, InputTokens: 170, LookAlikes: lookAlikes,
			Releases: []Release{
				{Version: "411"},
				{Version: "412", At: december(15, 9, 7), Faults: append([]Fault{{Name: ToolOrder, From: 0.48, Share: 0.3, Every: 4}}, unfixed...)},
				{Version: "413", At: december(17, 16, 30), Faults: unfixed},
			},
		},
		{
			Name: "support-bot", Theme: Support, Dialect: OpenAIChat, Model: "gpt-5.4",
			Sessions: 63, Users: 40, Turns: Range{12, 20}, OfficeHours: true, PauseRate: 0.05,
			Tools: 8, SystemTokens: 1600, InputTokens: 110, LookAlikes: LookAlikes{Titles: 0.4},
			Releases: []Release{{Version: "2.8.0"}, {Version: "2.9.0", At: december(14, 11, 0)}},
		},
		{
			Name: "code-review", Theme: CodeReview, Dialect: Bedrock, Model: "claude-sonnet-4-6",
			Sessions: 36, Users: 9, Turns: Range{14, 24}, OfficeHours: true, PauseRate: 0.03,
			Tools: 8, SystemTokens: 1800, InputTokens: 220, LookAlikes: LookAlikes{Subagents: 0.02},
			Releases: []Release{{Version: "57"}},
		},
	}}
}

// FourFaults is 500 short sessions of one application in which a clock, the tool order, a flag section and a
// temporary path each break a tenth of the sessions. Nothing else breaks, and nothing expires.
func FourFaults(seed uint64) Config {
	const sessions = 500
	return Config{Seed: seed, Duration: sessions * 30 * time.Second, Apps: []App{{
		Name: "checkout-agent", Sessions: sessions, Users: 60, Turns: Range{4, 6}, Think: 15 * time.Second,
		Tools: 10, SystemTokens: 2200, InputTokens: 150, LookAlikes: LookAlikes{Titles: 0.2},
		Releases: []Release{{Version: "412", Faults: []Fault{
			{Name: ClockInline, Share: 0.1},
			{Name: ToolOrder, From: 0.1, Share: 0.1, Every: 3},
			{Name: FlagSection, From: 0.2, Share: 0.1, Every: 3},
			{Name: TempPath, From: 0.3, Share: 0.1, Every: 3},
		}}},
	}}}
}

// OneFault is a small run of one application, "agent", shaped so that the named fault shows in every session
// that can show it. Config.Fixed gives the same traffic with the remedy.
func OneFault(seed uint64, dialect Dialect, name FaultName) Config {
	app := App{Name: "agent", Dialect: dialect, Sessions: 12, Turns: Range{10, 14}, InputTokens: 900}.With(name)
	config := Config{Seed: seed}
	switch name {
	case SystemDate, ToolDate:
		config.Start = defaultStart.Add(day - 7*time.Minute) // so that sessions span midnight
	case ForkTools:
		app.LookAlikes.Forks = 0.2
	case ColdFanOut:
		app.Burst, app.Turns, config.Duration = 4, Range{1, 1}, day
	}
	config.Apps = []App{app}
	return config
}
