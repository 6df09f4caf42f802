package sim

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func run(t *testing.T, config Config) (Truth, []string) {
	t.Helper()
	var log strings.Builder
	truth, err := Run(config, &log)
	if err != nil {
		t.Fatal(err)
	}
	return truth, slices.Collect(strings.Lines(log.String()))
}

// lastLineChecker refuses a write whose last line is not JSON: a cheap sample of a long log.
type lastLineChecker struct{}

func (lastLineChecker) Write(lines []byte) (int, error) {
	if last := lines[bytes.LastIndexByte(bytes.TrimSpace(lines), '\n')+1:]; len(last) > 0 && !gjson.ValidBytes(last) {
		return 0, fmt.Errorf("not JSON: %s", last)
	}
	return len(lines), nil
}

func truthOf(t *testing.T, config Config) Truth {
	t.Helper()
	truth, err := Run(config, lastLineChecker{})
	if err != nil {
		t.Fatal(err)
	}
	return truth
}

func causes(truth Truth) map[string]int {
	counts := map[string]int{}
	for _, c := range truth.Calls {
		if c.Cause != "" {
			counts[c.Cause]++
		}
	}
	return counts
}

func busy(dialect Dialect) Config {
	lookAlikes := LookAlikes{Titles: 0.5, Subagents: 0.1, Forks: 0.1, Rewinds: 0.2}
	return Config{Seed: 7, Apps: []App{{Name: "agent", Dialect: dialect, Sessions: 8, InputTokens: 200, LookAlikes: lookAlikes}}}
}

func TestSeedDecidesTheBytes(t *testing.T) {
	config := busy(Anthropic)
	_, first := run(t, config)
	_, again := run(t, config)
	config.Seed++
	_, other := run(t, config)
	if !slices.Equal(first, again) || first[0] == other[0] {
		t.Error("equal seeds must give equal logs, and other seeds other logs")
	}
}

func TestLinesAgreeWithTruth(t *testing.T) {
	readPaths := map[Dialect]string{
		Anthropic: "usage.cache_read_input_tokens", Bedrock: "usage.cacheReadInputTokens",
		OpenAIChat: "usage.prompt_tokens_details.cached_tokens", OpenAIResponses: "usage.input_tokens_details.cached_tokens",
		Gemini: "usageMetadata.cachedContentTokenCount",
	}
	for _, dialect := range Dialects() {
		truth, lines := run(t, busy(dialect))
		if len(lines) != len(truth.Calls) || int64(len(strings.Join(lines, ""))) != truth.Bytes {
			t.Fatalf("%s: %d lines for totals %+v", dialect, len(lines), truth.Totals)
		}
		for i, c := range truth.Calls {
			line := gjson.Parse(lines[i])
			if !gjson.Valid(lines[i]) || line.Get("id").Str != c.ID || !line.Get("timestamp").Time().Equal(c.Time) ||
				int(line.Get("response."+readPaths[dialect]).Int()) != c.Read {
				t.Fatalf("%s: line %d does not say %+v", dialect, i+1, c)
			}
			if i > 0 && c.Time.Before(truth.Calls[i-1].Time) {
				t.Fatalf("%s: line %d is out of order", dialect, i+1)
			}
		}
	}
}

func TestHealthyCallsReadTheirParents(t *testing.T) {
	for _, dialect := range Dialects() {
		truth := truthOf(t, busy(dialect))
		prompts, seen := map[string]int{}, map[Thread]bool{}
		for _, c := range truth.Calls {
			prompts[c.ID], seen[c.Thread] = c.Prompt, true
			if c.Cause != "" || c.Read < prompts[c.ParentID]-closingTokens-automaticStep {
				t.Fatalf("%s: %+v, with a parent of %d tokens", dialect, c, prompts[c.ParentID])
			}
		}
		if len(seen) != 5 {
			t.Errorf("%s: only %v", dialect, seen)
		}
	}
}

func TestEachFaultShowsAndItsRemedyChangesNothingElse(t *testing.T) {
	for _, dialect := range Dialects() {
		for _, spec := range faultSpecs {
			if !slices.Contains(Faults(dialect), spec.name) {
				continue
			}
			t.Run(string(dialect)+"/"+string(spec.name), func(t *testing.T) {
				config := OneFault(1, dialect, spec.name)
				broken, fixed := truthOf(t, config), truthOf(t, config.Fixed(spec.name))
				found := causes(broken)
				if spec.name == SkillList || spec.name == UnusedTools {
					if len(found) > 0 || broken.Prompt <= fixed.Prompt {
						t.Errorf("breaks %v; %d tokens against %d", found, broken.Prompt, fixed.Prompt)
					}
				} else if len(found) != 1 || found[spec.cause] == 0 {
					t.Errorf("causes are %v, want only %s", found, spec.cause)
				}
				if fixed.Breaks > 0 {
					t.Errorf("the remedy leaves %v", causes(fixed))
				}
				if spec.name != ColdFanOut {
					assertSameTraffic(t, broken, fixed)
				}
			})
		}
	}
}

func assertSameTraffic(t *testing.T, a, b Truth) {
	t.Helper()
	if !slices.EqualFunc(a.Calls, b.Calls, func(x, y Call) bool {
		return x.ID == y.ID && x.ParentID == y.ParentID && x.Time.Equal(y.Time) && x.Output == y.Output
	}) {
		t.Error("the calls differ in more than their prompts")
	}
}

func TestRemedyKeepsTheTexts(t *testing.T) {
	config := busy(Anthropic)
	config.Apps[0] = config.Apps[0].With(ToolOrder, ClockInline)
	_, broken := run(t, config)
	_, fixed := run(t, config.Fixed(ToolOrder, ClockInline))
	if !slices.EqualFunc(broken, fixed, func(a, b string) bool {
		return gjson.Get(a, "request.messages").Raw == gjson.Get(b, "request.messages").Raw
	}) {
		t.Error("the messages differ")
	}
}

func TestLongerTTLSurvivesPauses(t *testing.T) {
	config := Config{Apps: []App{{Name: "agent", PauseRate: 0.3}}}
	short := truthOf(t, config)
	config.Apps[0].TTL = time.Hour
	long := truthOf(t, config)
	assertSameTraffic(t, short, long)
	if found := causes(short); len(found) != 1 || found["expired"] == 0 || long.Breaks > 0 {
		t.Errorf("5 minutes: %v; an hour: %v", found, causes(long))
	}
}

func TestMissRateLowersTheHitRate(t *testing.T) {
	config := Config{OmitBodies: true, OmitSessionIDs: true, OmitLabels: true, Apps: []App{{Name: "agent", Sessions: 300, InputTokens: 200}}}
	before := truthOf(t, config)
	config.Apps[0].MissRate = 0.055
	after, lines := run(t, config)
	assertSameTraffic(t, before, after)
	if fall := before.HitRate() - after.HitRate(); fall < 0.04 || fall > 0.06 || causes(after)["provider"] != after.Breaks {
		t.Errorf("fall of %.3f, with causes %v", fall, causes(after))
	}
	for _, key := range []string{"request", "session_id", "labels"} {
		if gjson.Get(lines[0], key).Exists() {
			t.Errorf("%s was not omitted", key)
		}
	}
}

func TestBadConfigsAreRefused(t *testing.T) {
	for want, app := range map[string]App{
		"needs a name":    {},
		"unknown dialect": {Name: "a", Dialect: "telex"},
		"no cache rules":  {Name: "a", Model: "eliza"},
		"not 5m or 1h":    {Name: "a", TTL: time.Minute},
		"no fault":        App{Name: "a", Dialect: Gemini}.With(NoMarkers),
	} {
		var log bytes.Buffer
		if _, err := Run(Config{Apps: []App{app}}, &log); err == nil || !strings.Contains(err.Error(), want) || log.Len() > 0 {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
