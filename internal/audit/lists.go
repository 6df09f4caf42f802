package audit

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/cachewatch/cachewatch/internal/textkind"
)

// list is a run of entries that name things: agents, skills, servers, files. Bulleted instructions are not one.
type list struct {
	heading    string // the line before it
	start, end int    // in the text
	entries    []string
}

var (
	catalogWord = regexp.MustCompile(`(?i)\b(?:sub-?)?(?:agent|server|skill|plugin|connector|integration|source)s?\b|_(?:agents|servers|skills)\b`)
	inlineList  = regexp.MustCompile(`(?i)\b(?:agents|agent types|servers|skills|plugins|connectors)(?: are)?: +([\w./@-]+(?:, *[\w./@-]+)*)\.?$`)
)

func listsIn(text string) (lists []list) {
	var (
		open     list
		shape    textkind.Shape
		indent   int
		element  string // the tag of an entry that spans lines, until it closes
		previous string
	)
	finish := func() {
		if open.namesThings() {
			lists = append(lists, open)
		}
		open = list{}
	}
	at := 0
	for line := range strings.Lines(text) {
		trimmed, start := strings.TrimSpace(line), at
		at += len(line)
		_, lineShape := textkind.Entry(line)
		depth, tag := len(line)-len(strings.TrimLeft(line, " \t")), textkind.Tag(trimmed)
		spans := element == "" && tag != "" && !strings.Contains(trimmed, "</") && strings.Count(text[:min(len(text), at+1<<14)][max(0, start-1<<14):], "</"+tag+">") > 1
		if spans {
			lineShape = textkind.Element
		}
		switch inline := inlineList.FindStringSubmatchIndex(trimmed[:min(len(trimmed), 4096)]); {
		case trimmed == "":
			continue
		case len(open.entries) > 0 && (element != "" || depth > indent):
			open.entries[len(open.entries)-1] += "\n" + trimmed
			if open.end = at; strings.Contains(trimmed, "</"+element+">") {
				element = ""
			}
		case inline != nil:
			finish()
			start += depth
			lists = append(lists, list{trimmed, start + inline[2], start + inline[3], strings.Split(trimmed[inline[2]:inline[3]], ",")})
		case lineShape == "":
			finish()
		default:
			if len(open.entries) == 0 || lineShape != shape {
				finish()
				open, shape, indent = list{heading: previous, start: start}, lineShape, depth
			}
			if open.entries, open.end = append(open.entries, trimmed), at; spans {
				element = tag
			}
		}
		previous = trimmed
	}
	finish()
	return lists
}

func (l list) announced() bool { return catalogWord.MatchString(l.heading) }

// namesThings reports whether most entries open with a name. Under a heading that speaks of agents or the like, any
// name will do; elsewhere it must look like an identifier, unlike "Important: ...".
func (l list) namesThings() bool {
	if len(l.entries) == 0 {
		return false
	}
	announced, named := l.announced(), 0
	for _, line := range l.entries {
		line, _, _ = strings.Cut(line, "\n")
		entry, shape := textkind.Entry(line)
		name := strings.Trim(textkind.Key(entry), "*`\"")
		if !strings.Contains(entry, " ") {
			name = entry
		} else if words, _, keyed := strings.Cut(entry, ": "); keyed && announced && strings.Count(words, " ") < 3 {
			name = words
		}
		switch {
		case shape == textkind.File, shape == textkind.Commit, textkind.Tag(line) != "" && announced:
			named++
		case name != "" && (announced || unicode.IsLower([]rune(name)[0]) || strings.ContainsAny(name, "-_/")):
			named++
		}
	}
	return named*5 >= len(l.entries)*4
}

// splitLists returns a text without its lists, and the lists' text.
func splitLists(text string) (rest, listed string) {
	at := 0
	for _, l := range listsIn(text) {
		rest, listed, at = rest+text[at:l.start], listed+text[l.start:l.end], l.end
	}
	return rest + text[at:], listed
}
