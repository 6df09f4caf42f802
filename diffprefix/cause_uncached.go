package diffprefix

var uncachedRule = rule{
	Info: Info{
		Name: Uncached, Kind: Fault, Title: "no cache markers",
		Explanation: "The provider caches only up to a marker, and the request has none.",
		Before:      `{"role": "user", "content": "Fix the build."}`,
		After:       `{"role": "user", "content": "Now run the tests."}`,
		Fix:         "Add cache markers: one at the end of the system prompt and one on the newest block.",
	},
	explains: explainUncached,
}

func explainUncached(q *inquiry) (Finding, bool) {
	return circumstance("the request has no cache marker", ""), q.markersKnown() && len(q.Next.Markers) == 0
}
