package sim

import (
	"fmt"
	"strings"
)

// tool is a definition before a dialect renders it. The schema is JSON; the description is plain text.
type tool struct{ name, description, schema string }

func schema(properties ...string) string {
	var fields []string
	for i := 0; i < len(properties); i += 2 {
		fields = append(fields, fmt.Sprintf(`%q:{"type":"string","description":%q}`, properties[i], properties[i+1]))
	}
	return fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%q]}`, strings.Join(fields, ","), properties[0])
}

// Every application opens its list with these general tools.
const (
	delegateTool = iota
	webSearchTool
	readFileTool
	searchLogsTool
	generalTools
)

func generalTool(index int, app string) tool {
	return [generalTools]tool{
		{"delegate", "Hand a self-contained task from " + app + " to another agent, which works in its own context and returns one report.",
			schema("agent", "The agent to start.", "task", "All that the agent needs to know.")},
		{"web_search", "Search the public web. Use it for vendors' status pages and documentation, never for private data.",
			schema("query", "A few keywords.", "site", "Only return results from this domain.")},
		{"read_file", "Read a text file from the repository. Long files are cut short; ask for a range to see the rest.",
			schema("path", "The path from the repository's root.", "lines", "A range of lines, first-last.")},
		{"search_logs", "Search the production logs, newest first. Narrow the search by service when you can.",
			schema("query", "Words that a line must contain.", "service", "The service whose logs to search.")},
	}[index]
}

// Actions apply to each of a theme's nouns; # stands for the noun.
var actions = []tool{
	{"get_#", "Fetch one # by its id, with its state, its owner and the history of changes to the #.",
		schema("id", "The id of the #.", "fields", "The # fields to return, separated by commas.")},
	{"update_#", "Change one field of the #. Read the # first: the call fails if it has changed since.",
		schema("id", "The id of the #.", "field", "The # field to change.", "value", "Its new value.")},
	{"search_#s", "Find each # that matches a filter. Returns a page of # summaries and a cursor for the next.",
		schema("id", "The start of the # id.", "state", "Only return each # in this state.")},
	{"close_#", "Close the # for good and notify its owner. A closed # cannot be reopened, so ask first.",
		schema("id", "The id of the #.", "reason", "Why the # is closed; its owner sees this.")},
	{"annotate_#", "Attach an internal note to the #. Only staff who can open the # see it.",
		schema("id", "The id of the #.", "note", "The text of the note.")},
	{"export_#", "Write the # and all that links to it to a file for auditors, and return where the file is.",
		schema("id", "The id of the #.", "format", "The kind of file: csv or json.")},
}

// maxTools is the general tools, and each action on each of a theme's ten nouns.
const maxTools = generalTools + 60

func (v *vocabulary) tool(index int, app string) tool {
	if index < generalTools {
		return generalTool(index, app)
	}
	// The first two actions come noun by noun, so that a short list has pairs like get_order, update_order.
	index -= generalTools
	action := actions[index/(2*len(v.nouns))*2+index%2]
	return action.about(v.nouns[index/2%len(v.nouns)])
}

func (t tool) about(noun string) tool {
	fill := strings.NewReplacer("#", noun).Replace
	return tool{fill(t.name), fill(t.description), fill(t.schema)}
}

func (t tool) saying(more string) tool {
	t.description += more
	return t
}

// serverTools are those of a plug-in server, which no simulated model ever calls.
func serverTools(server string, nouns ...string) []tool {
	var tools []tool
	for _, noun := range nouns {
		for _, action := range actions {
			t := action.about(noun)
			t.name = server + "_" + t.name
			tools = append(tools, t)
		}
	}
	return tools
}

// arguments returns a call's input as JSON, and the kind of text that the tool answers with.
func (v *vocabulary) arguments(index int, random *stream) (string, []template) {
	switch index {
	case readFileTool:
		return `{"path":"` + pick(random, v.nouns) + "/" + pick(random, wordLists['v']) + `.go"}`, codeLines
	case searchLogsTool:
		return `{"query":"` + pick(random, wordLists['e']) + `","service":"` + pick(random, v.nouns) + `"}`, logLines
	}
	return `{"id":"` + random.id("", 6) + `"}`, recordLines
}
