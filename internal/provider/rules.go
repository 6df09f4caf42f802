package provider

import (
	_ "embed"
	"encoding/csv"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Rules is how a model's cache behaves.
type Rules struct {
	Family         string
	NeedsMarkers   bool
	Lookback       int           // positions searched back from a marker
	Step           int64         // reads are rounded down to about this many tokens
	Lifetime       time.Duration // by default; 30 minutes where the provider promises none
	LongLifetime   time.Duration // of writes that are billed as long-lived
	MinTokens      int64         // a shorter prefix is not cached
	StripsThinking bool          // old thinking is dropped at a new user turn
}

//go:embed rules.csv
var rulesCSV string

type ruleRow struct {
	models *regexp.Regexp
	Rules
}

// ruleRows is searched in order, and its last row matches every model.
var ruleRows = sync.OnceValue(func() (rows []ruleRow) {
	for _, f := range must(csv.NewReader(strings.NewReader(rulesCSV)).ReadAll())[1:] {
		rows = append(rows, ruleRow{regexp.MustCompile(f[0]), Rules{
			Family:         f[1],
			NeedsMarkers:   must(strconv.ParseBool(f[2])),
			Lookback:       must(strconv.Atoi(f[3])),
			Step:           must(strconv.ParseInt(f[4], 10, 64)),
			Lifetime:       must(time.ParseDuration(f[5])),
			LongLifetime:   must(time.ParseDuration(f[6])),
			MinTokens:      must(strconv.ParseInt(f[7], 10, 64)),
			StripsThinking: must(strconv.ParseBool(f[8])),
		}})
	}
	return rows
})

func rulesFor(name string) Rules {
	for _, row := range ruleRows() {
		if row.models.MatchString(name) {
			return row.Rules
		}
	}
	panic("rules.csv has no catch-all row")
}

// must is for embedded data, which the tests read too.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// DropsAttribution reports whether a host keeps Claude Code's billing line out of the prompt.
// Only Anthropic is known to. An unknown host may be a gateway in front of it, so it gets the benefit of the doubt.
func (r Rules) DropsAttribution(host string) bool {
	for _, other := range []string{"amazonaws.com", "googleapis.com", "openrouter.ai"} {
		if strings.HasSuffix(host, other) {
			return false
		}
	}
	return r.Family == "anthropic"
}
