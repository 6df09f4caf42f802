package sim

import (
	"fmt"
	"slices"
)

// edit changes one message in a copy of the history, which earlier calls still share.
func (d *draft) edit(index int, change func(*message)) {
	m := *d.history[index]
	change(&m)
	d.history = slices.Clone(d.history)
	d.history[index] = d.session.app.seal(m)
}

func (d *draft) addNotes(index int, notes ...string) {
	d.edit(index, func(m *message) { m.notes = slices.Concat(m.notes, notes) })
}

func compact(d *draft, _ uint64) {
	app := d.session.app
	summary := app.words.fill(findings, 2600, d.random.named("summary"))
	d.history = []*message{app.seal(message{text: summaryOpening + summary})}
	d.compacted = true
}

const summaryOpening = `This conversation continues an earlier one that grew too long. A summary of it:\n`

var findings = templates(
	"- %N %h was %s; its %f has been checked.\n",
	"- The user asked to %v %n %h, which failed with '%e'.\n",
)

// slideWindow drops the oldest exchange. A tool result that then opens the history becomes plain text.
func slideWindow(d *draft, _ uint64) {
	if len(d.history) > 2 {
		d.history = d.history[2:]
		d.edit(0, func(m *message) { m.call = nil })
	}
}

func toggleReminder(d *draft, _ uint64) {
	const reminder = "<reminder>The task list is empty. Add to it if the work has several steps.</reminder>"
	d.edit(0, func(m *message) {
		if at := slices.Index(m.notes, reminder); at >= 0 {
			m.notes = slices.Concat(m.notes[:at], m.notes[at+1:])
		} else {
			m.notes = append(slices.Clip(m.notes), reminder)
		}
	})
}

func rewordReply(d *draft, state uint64) {
	if len(d.history) > 1 {
		openings := []string{"Understood. ", "Of course. ", "Right away. "}
		d.edit(1, func(m *message) { m.text = openings[state%3] + m.text })
	}
}

func pruneResult(d *draft, _ uint64) {
	const cleared = "[old result cleared]"
	old := d.history[:len(d.history)-1]
	if at := slices.IndexFunc(old, func(m *message) bool { return !m.assistant && m.call != nil && m.text != cleared }); at >= 0 {
		d.edit(at, func(m *message) { m.text = cleared })
	}
}

func attachMany(d *draft, _ uint64) {
	notes := make([]string, lookback+4)
	for i := range notes {
		notes[i] = fmt.Sprintf("Attachment %d: no findings.", i+1)
	}
	d.addNotes(len(d.history)-1, notes...)
}
