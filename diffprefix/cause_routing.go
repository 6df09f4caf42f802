package diffprefix

var routingRule = rule{
	Info: Info{
		Name: Routing, Kind: Fault, Title: "request took another route",
		Explanation: "The account, region, deployment or prompt_cache_key differs from that of the call before, so the request " +
			"reached another cache.",
		Before: "prompt_cache_key: session-41",
		After:  "prompt_cache_key: session-42",
		Fix:    "Pin each session to one account, region, deployment and cache key.",
	},
	explains: explainRouting,
}

func explainRouting(q *inquiry) (Finding, bool) {
	if q.RouteChange == "" {
		return q.diagnosed(Routing)
	}
	return circumstance("the "+q.RouteChange+" changed", q.RouteChange), true
}
