package diffprefix

var modelSwitchRule = rule{
	Info: Info{
		Name: ModelSwitch, Kind: Fault, Title: "model switched",
		Explanation: "Another model took over the conversation. Each model has a cache of its own, so nothing can be read.",
		Before:      "model: claude-opus-5",
		After:       "model: claude-haiku-4-5",
		Fix:         "Keep one model for the conversation, and hand subtasks for another model to a subagent.",
	},
	explains: explainModelSwitch,
}

func explainModelSwitch(q *inquiry) (Finding, bool) {
	if q.PreviousModel == q.Model || q.PreviousModel == "" || q.Model == "" {
		return q.diagnosed(ModelSwitch)
	}
	// There and back again is one habit.
	place := min(q.PreviousModel, q.Model) + " " + max(q.PreviousModel, q.Model)
	f := circumstance(shortName(q.PreviousModel)+" gave way to "+shortName(q.Model), place)
	f.Before, f.After = "model: "+q.PreviousModel, "model: "+q.Model
	return f, true
}
