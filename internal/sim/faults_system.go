package sim

import (
	"fmt"
	"strings"
	"time"
)

const clockLayout = "2006-01-02 15:04:05 UTC"

// stamp spells a state as a time. Sessions that a fault spares keep the same line with a value that never
// changes, so that they differ from the others by that value alone.
func stamp(state uint64, layout string) string {
	if state == 0 {
		return time.Date(2026, time.November, 2, 9, 30, 0, 0, time.UTC).Format(layout)
	}
	return time.Unix(int64(state), 0).UTC().Format(layout)
}

func assembledAt(state uint64, layout string) *piece {
	return textPiece("Context assembled: " + stamp(state, layout) + "\n\n")
}

func clockBlock(d *draft, state uint64) { d.header = assembledAt(state, clockLayout) }
func clockLine(d *draft, state uint64) {
	d.setSection(clockSection, state, assembledAt(state, clockLayout))
}
func dateLine(d *draft, state uint64) {
	d.setSection(clockSection, state, assembledAt(state, time.DateOnly))
}

// setSection fills a section that several faults share; the first that is active keeps it.
func (d *draft) setSection(section int, state uint64, text *piece) {
	if !d.claimed[section] {
		d.sections[section], d.claimed[section] = text, state != 0
	}
}

func traceLine(d *draft, state uint64) {
	d.sections[traceSection] = textPiece("Trace id: " + stream(state).numbered(0).uuid() + "\n\n")
}

func reword(d *draft, state uint64) { d.sections[styleSection] = textPiece(styles[state]) }

var expressSection = textPiece("# Express mode\nExpress mode is on for this request. Skip confirmations for changes that can be undone, " +
	"and batch lookups where you can. Tell the user which steps you skipped.\n\n")

func addFlagSection(d *draft, state uint64) {
	if state != 0 {
		d.sections[flagSection] = expressSection
	}
}

func listSkills(d *draft, _ uint64) {
	d.sections[skillsSection] = d.session.app.skills("skills in full", 150)
}
func budgetSkills(d *draft) { d.sections[skillsSection] = d.session.app.skills("skills in brief", 0) }

func (a *application) skills(key string, detailTokens int) *piece {
	return a.shared(key, func() []*piece {
		var list strings.Builder
		list.WriteString(`# Skills\n`)
		for _, noun := range a.words.nouns {
			for _, verb := range wordLists['v'] {
				fmt.Fprintf(&list, "- %s-%s: How to %[1]s the %[2]s.", verb, noun)
				if detailTokens > 0 {
					detail := a.words.fill(rules, detailTokens, stream(0).named(verb+noun))
					list.WriteString(strings.NewReplacer("- ", " ", `\n`, "").Replace(detail))
				}
				list.WriteString(`\n`)
			}
		}
		return []*piece{newPiece(list.String() + `\n`)}
	})[0]
}

func listChangedFiles(d *draft, state uint64) {
	nouns, verbs := d.session.app.words.nouns, wordLists['v']
	list := "# Changed files\n"
	for i := range 3 + int(state) {
		list += "- " + nouns[i%len(nouns)] + "/" + verbs[i%len(verbs)] + ".go (modified)\n"
	}
	d.sections[gitSection] = textPiece(list + "\n")
}

func (d *draft) setScratch(state uint64, path string) {
	d.setSection(scratchSection, state, textPiece("# Environment\nWrite scratch files to "+path+" and delete them when you finish.\n\n"))
}

func tempPath(d *draft, state uint64) {
	folder := "shared"
	if state != 0 {
		folder = stream(state).numbered(0).id("run-", 6)
	}
	d.setScratch(state, "/tmp/"+d.session.app.Name+"/"+folder+"/scratch")
}

func userPath(d *draft, state uint64) { d.setScratch(state, "/home/"+d.session.user+"/.cache/scratch") }

func placeholderPath(d *draft) {
	if d.sections[scratchSection] == nil {
		d.setScratch(0, "$TMPDIR")
	}
}
