package diffprefix

import (
	"cmp"
	"strings"
	"time"
)

var expiredRule = rule{
	Info: Info{
		Name: Expired, Kind: Expected, Title: "cache expired",
		Explanation: "The time from the start of one call to the start of the next was longer than the lifetime of what had been " +
			"cached, or than 30 minutes where the provider promises none.",
		Before: "09:00 a call writes with a 5-minute lifetime",
		After:  "09:12 the next call starts",
		Fix:    "Ask for a longer lifetime, if the pauses are frequent enough to repay its higher write price.",
	},
	explains: explainExpired,
}

const unpromisedLifetime = 30 * time.Minute

func explainExpired(q *inquiry) (Finding, bool) {
	lifetime := cmp.Or(q.Lifetime, unpromisedLifetime)
	if q.Gap <= lifetime {
		return Finding{}, false
	}
	return circumstance("idle for "+duration(q.Gap)+"; the cache lasts "+duration(lifetime), ""), true
}

// duration writes "1h30m" for 1h30m0s.
func duration(d time.Duration) string {
	text := d.Round(time.Second).String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	return strings.Replace(text, "h0m", "h", 1)
}
