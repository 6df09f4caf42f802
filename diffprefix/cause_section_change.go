package diffprefix

var sectionChangeRule = rule{
	Info: Info{
		Name: SectionChange, Kind: Fault, Title: "provider reports a changed section",
		Explanation: "The bodies are missing or incomplete, but the provider's own diagnosis says that the tools, the system " +
			"prompt or the messages changed.",
		Before: `"cache_miss_reason": null`,
		After:  `"cache_miss_reason": {"type": "tools_changed"}`,
		Fix:    "Log whole request bodies to see which bytes changed.",
	},
	explains: explainSectionChange,
}

func explainSectionChange(q *inquiry) (Finding, bool) {
	f, ok := q.diagnosed(SectionChange)
	f.Caveat = q.doubt()
	return f, ok && f.Caveat != ""
}
