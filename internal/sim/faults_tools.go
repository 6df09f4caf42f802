package sim

import (
	"slices"
	"strings"
)

func (d *draft) replaceTool(index int, t tool) { d.tools[index] = d.session.app.toolPiece(t) }

var optionalAgents = []string{
	"auditor: checks a change against the compliance rules", "dba: explains slow queries",
	"forecaster: estimates load for the week", "librarian: finds internal documents",
	"planner: breaks a task into steps", "tester: writes and runs tests",
}

// agentsOnline is a set of optionalAgents, as bits. Each strike connects or drops one.
func agentsOnline(d *draft, p *planted) uint64 {
	random, count := p.random, len(optionalAgents)
	online := uint64(random.below(1<<count)) | 1<<count
	for n := range strikes(d, p) {
		online ^= 1 << (n % uint64(count))
	}
	return online
}

func agentListing(online uint64) string {
	list := "Available agents:\n- explorer: searches code and logs"
	for i, agent := range optionalAgents {
		if online>>i&1 == 1 {
			list += "\n- " + agent
		}
	}
	return list + "\n- writer: drafts replies and reports"
}

func listAgents(d *draft, online uint64) {
	d.replaceTool(delegateTool, generalTool(delegateTool, d.session.app.Name).saying("\n\n"+agentListing(online)))
}

func sendAgents(d *draft) {
	if d.parent == nil {
		d.addNotes(0, escape(agentListing(d.session.random.named(string(AgentList)).next())))
	}
}

func dateTool(d *draft, _ uint64) { d.describeToday("2006-01-02") }
func monthTool(d *draft)          { d.describeToday("January 2006") }

func (d *draft) describeToday(layout string) {
	d.replaceTool(webSearchTool, generalTool(webSearchTool, "").saying(" It is now "+d.at.Format(layout)+"; prefer recent results."))
}

func reorderKeys(d *draft, state uint64) {
	if state != 0 {
		t := generalTool(readFileTool, "")
		t.schema = "{" + strings.TrimPrefix(t.schema[:len(t.schema)-1], `{"type":"object",`) + `,"type":"object"}`
		d.replaceTool(readFileTool, t)
	}
}

func widenSchema(d *draft, state uint64) {
	if state != 0 {
		t := generalTool(searchLogsTool, "")
		t.schema = strings.Replace(t.schema, `},"required"`, `,"archived":{"type":"boolean"}},"required"`, 1)
		d.replaceTool(searchLogsTool, t)
	}
}

func swapTools(d *draft, state uint64) {
	if state != 0 {
		d.tools[generalTools], d.tools[generalTools+1] = d.tools[generalTools+1], d.tools[generalTools]
	}
}

func dropWritingTools(d *draft, state uint64) {
	if state != 0 {
		d.tools = slices.DeleteFunc(d.tools, func(t *piece) bool { return strings.Contains(t.json, `"name":"update_`) })
	}
}

// shared builds pieces once for an application.
func (a *application) shared(key string, build func() []*piece) []*piece {
	if a.memo[key] == nil {
		a.memo[key] = build()
	}
	return a.memo[key]
}

func (a *application) server(name string, nouns ...string) []*piece {
	return a.shared(name, func() (pieces []*piece) {
		for _, t := range serverTools(name, nouns...) {
			pieces = append(pieces, a.toolPiece(t))
		}
		return pieces
	})
}

func connectServer(d *draft, state uint64) {
	if state != 0 {
		awaitServer(d)
	}
}

func awaitServer(d *draft) { d.tools = append(d.tools, d.session.app.server("tracker", "issue")...) }

func (a *application) unusedTools() []*piece {
	return a.server("office", "calendar", "document", "meeting", "expense", "badge", "desk", "poll", "form")
}

func loadUnusedTools(d *draft, _ uint64) { d.tools = append(d.tools, d.session.app.unusedTools()...) }
func deferUnusedTools(d *draft)          { d.deferred = d.session.app.unusedTools() }
