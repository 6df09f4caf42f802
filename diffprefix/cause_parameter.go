package diffprefix

var parameterRule = rule{
	Info: Info{
		Name: Parameter, Kind: Fault, Title: "cached setting changed",
		Explanation: "A setting in this provider's cache key changed: thinking, effort, tool_choice, the output format, speed or " +
			"betas at Anthropic; effort, verbosity, the output format, parallel_tool_calls or the service tier at OpenAI. " +
			"A setting that is left out equals its default.",
		Before: `"thinking": {"type": "enabled", "budget_tokens": 4000}`,
		After:  `"thinking": {"type": "enabled", "budget_tokens": 6000}`,
		Fix:    "Hold the setting for the whole session.",
	},
	explains: explainParameter,
}

// explainParameter takes the provider's word. Settings that the bodies show to have changed are suspects already.
func explainParameter(q *inquiry) (Finding, bool) { return q.diagnosed(Parameter) }
