package detect_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cachewatch/cachewatch/detect"
)

// alike returns n days of calls that all have one hit rate.
func alike(n int, calls int64, rate float64) []detect.Day {
	const prompt = 10_000
	read, count := rate*prompt, float64(calls)
	return slices.Repeat([]detect.Day{{
		Calls: calls, Prompt: calls * prompt, Read: int64(count * read),
		ReadSquares: count * read * read, Products: count * read * prompt, PromptSquares: count * prompt * prompt,
	}}, n)
}

func explained(days []detect.Day, share float64) []detect.Day {
	for i := range days {
		days[i].Explained = int64(share * float64(days[i].Prompt))
	}
	return days
}

func TestRegressions(t *testing.T) {
	normal := alike(10, 500, 0.9)
	week := slices.Concat(alike(5, 500, 0.9), alike(2, 450, 0.7))
	for name, test := range map[string]struct {
		days [][]detect.Day
		want int
	}{
		"a lasting fall":               {[][]detect.Day{normal, alike(3, 500, 0.85)}, 3},
		"never the new normal":         {[][]detect.Day{normal, alike(90, 500, 0.7)}, 90},
		"a recovery and a second fall": {[][]detect.Day{normal, alike(4, 500, 0.7), normal, alike(3, 500, 0.7)}, 7},
		"a recovery and one bad day":   {[][]detect.Day{normal, alike(4, 500, 0.7), normal, alike(1, 500, 0.7)}, 4},
		"across a quiet weekend":       {[][]detect.Day{normal, alike(2, 500, 0.7), alike(2, 50, 0.6), alike(1, 500, 0.7)}, 3},
		"more than incidents explain":  {[][]detect.Day{normal, explained(alike(3, 500, 0.6), 0.1)}, 3},
		"two bad days":                 {[][]detect.Day{normal, alike(2, 500, 0.3), normal}, 0},
		"a partial third day":          {[][]detect.Day{normal, alike(2, 500, 0.7), alike(1, 60, 0.7)}, 0},
		"a small fall":                 {[][]detect.Day{normal, alike(9, 500, 0.88)}, 0},
		"a small application":          {[][]detect.Day{alike(10, 12, 0.9), alike(9, 12, 0.4)}, 0},
		"too short a past":             {[][]detect.Day{alike(2, 500, 0.9), alike(5, 500, 0.6)}, 0},
		"less traffic":                 {[][]detect.Day{normal, alike(9, 100, 0.7)}, 0},
		"more traffic":                 {[][]detect.Day{normal, alike(9, 2000, 0.7)}, 0},
		"a long weekend":               {[][]detect.Day{week, week, alike(1, 450, 0.7), week}, 0},
		"an incident explains it":      {[][]detect.Day{normal, explained(alike(9, 500, 0.7), 0.19)}, 0},
	} {
		if got := detect.Regressions(slices.Concat(test.days...)); len(got) != test.want {
			t.Errorf("%s: %d low days, want %d", name, len(got), test.want)
		}
	}
}

func TestNoiseIsRarelyARegression(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const quarters = 400
	alarms := 0
	for n := range quarters {
		var days []detect.Day
		for range 90 {
			days = append(days, alike(1, 300+random.Int64N(400), 0.75+0.02*float64(1+n%4)*random.NormFloat64())...)
		}
		if len(detect.Regressions(days)) > 0 {
			alarms++
		}
	}
	if alarms > quarters/100 {
		t.Errorf("%d false alarms in %d quarters of a year", alarms, quarters)
	}
}
