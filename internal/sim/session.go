package sim

import (
	"slices"
	"time"
)

const rewindDepth = 2

// session is one user's conversation, with its side calls.
type session struct {
	app     *application
	index   int
	id      string
	user    string
	release *Release
	random  stream
	start   time.Time
	faults  []*planted // in the order of faultSpecs

	steps    []step
	done     int
	recent   []*sent // the main thread's last calls, as far back as a rewind goes
	subagent *sent
}

// sent is a call, with what later calls need of it.
type sent struct {
	Call
	history []*message // the prompt's messages
	reply   *message
	states  states
	agentID string // of a subagent
}

var userNames = []string{"amara", "bjorn", "chen", "dalia", "emeka", "farah", "goran", "hana", "ines", "jun", "kofi", "lena"}

func (a *application) newSession(index int) *session {
	random := *a.random.numbered(uint64(index))
	s := &session{app: a, index: index, random: random, id: random.named("id").uuid(), start: a.startOf(index)}
	user := random.named("user").below(a.Users)
	s.user = userNames[user%len(userNames)]
	if user >= len(userNames) {
		s.user = a.random.named("users").numbered(uint64(user)).id(s.user+"-", 4)
	}
	s.release = a.releaseAt(s.start, random)
	s.steps = a.plan(s.start, random.named("plan"))
	s.plantFaults()
	return s
}

func (s *session) due() time.Time { return s.steps[s.done].at }

// draft is a call on its way to the provider.
type draft struct {
	request
	step
	session   *session
	agent     *agent
	parent    *sent
	claimed   [sectionCount]bool // sections that an active fault has filled
	states    states
	random    stream
	compacted bool
}

// compose builds the session's next request.
func (s *session) compose(d *draft) {
	tools := d.tools[:0]
	*d = draft{step: s.steps[s.done], session: s, agent: s.app.main, random: *s.random.numbered(uint64(s.done))}
	switch d.kind {
	case titleStep:
		d.agent = s.app.titler
	case subagentOpens:
		d.agent = s.app.helper
	case subagentContinues:
		d.agent, d.parent = s.app.helper, s.subagent
	case rewindStep:
		s.recent = s.recent[:len(s.recent)-rewindDepth]
	}
	if d.agent == s.app.main && len(s.recent) > 0 {
		d.parent = s.recent[len(s.recent)-1]
	}
	d.request = d.agent.base
	d.tools = append(tools, d.tools...)
	if d.parent != nil {
		d.history = d.parent.history
		if d.kind == forkStep || d.kind == rewindStep { // another call appends to the same history
			d.history = slices.Clip(d.history)
		}
		d.history = append(d.history, d.parent.reply)
	}
	d.history = append(d.history, s.app.seal(d.input()))
	if d.agent == s.app.main {
		d.applyFaults()
	}
}

// input is the newest message of the prompt.
func (d *draft) input() message {
	app, random := d.session.app, d.random.named("input")
	var m message
	if d.parent != nil && d.parent.reply.call != nil {
		m.call = d.parent.reply.call
		m.text = app.words.fill(m.call.answeredWith, random.around(app.InputTokens), random)
	} else {
		m.text = app.words.one(questions, random)
	}
	switch {
	case d.kind == titleStep:
		m.text = `Conversation:\n` + d.session.question()
	case d.kind == forkStep:
		m.notes = []string{"Side question: sum up where we are in one sentence."}
	case d.kind == mainStep && d.parent == nil:
		m.text = d.session.question()
		if app.OpenerTokens > 0 {
			m.text += `\n\n` + app.words.fill(logLines, random.around(app.OpenerTokens), random)
		}
		fallthrough
	case m.call == nil: // a date in a new message is harmless
		m.text += `\n\n(sent ` + d.at.Format(clockLayout) + ")"
	}
	return m
}

func (s *session) question() string { return s.app.words.one(questions, s.random.named("question")) }

func (d *draft) reply() *message {
	app, random := d.session.app, d.random.named("reply")
	m := message{assistant: true}
	switch {
	case d.kind == titleStep:
		m.text = "Looking into the " + pick(random, wordLists['s']) + " " + pick(random, app.words.nouns)
	case d.callsTool:
		index := random.between(readFileTool, len(d.agent.toolNames)-1)
		if random.chance(0.5) {
			index = random.between(readFileTool, searchLogsTool)
		}
		m.text = app.words.one(intentions, random)
		m.call = &toolCall{id: random.id(app.wire.toolCallPrefix, 12), name: d.agent.toolNames[index]}
		m.call.arguments, m.call.answeredWith = app.words.arguments(index, random)
	default:
		m.text = app.words.one(answers, random)
	}
	return app.seal(m)
}

// remember keeps what later calls will continue.
func (s *session) remember(d *draft, call *sent) {
	switch d.kind {
	case mainStep, rewindStep:
		s.recent = append(s.recent[max(0, len(s.recent)-rewindDepth):], call)
	case subagentOpens, subagentContinues:
		s.subagent = call
	}
	d.agent.latest = call
	s.done++
}
