package sim

import (
	"fmt"
	"strings"
	"time"

	"github.com/zeebo/xxh3"
)

const (
	bytesPerToken = 4
	chunkBytes    = 512
)

// piece is a stretch of a request, serialised and measured once and then shared by every call that sends it.
type piece struct {
	json   string
	hash   uint64
	tokens int
	chunks []chunk // the finer steps at which an automatic cache can match
}

type chunk struct {
	hash   uint64
	tokens int
}

func newPiece(json string) *piece {
	p := &piece{json: json, chunks: make([]chunk, 0, len(json)/chunkBytes+1)}
	for rest := json; rest != ""; {
		size := min(len(rest), chunkBytes)
		hash := xxh3.HashString(rest[:size])
		tokens := 1 + size*(92+int(hash%17))/(100*bytesPerToken)
		p.chunks = append(p.chunks, chunk{hash, tokens})
		p.hash, p.tokens, rest = mix(p.hash, hash), p.tokens+tokens, rest[size:]
	}
	return p
}

func textPiece(text string) *piece { return newPiece(escape(text)) }

// The sections of the main system block, in order. Most are empty unless a fault fills them.
const (
	introSection = iota
	clockSection
	traceSection
	scratchSection
	styleSection
	flagSection
	rulesSection
	skillsSection
	gitSection
	sectionCount
)

type markerPlan int

const (
	markNewest markerPlan = iota // the last tool, the system prompt and the last message
	markOpener                   // the same, but the first message instead of the last
	markNothing
)

// request is one call's prompt and settings.
type request struct {
	model, region string
	ttl           time.Duration
	markers       markerPlan
	forceful      bool // a setting in the cache key has its other value

	tools    []*piece
	deferred []*piece // sent, but outside the prefix
	header   *piece   // a system block before the main one
	sections [sectionCount]*piece
	history  []*message
}

func (r *request) marksMessage(index int) bool {
	return r.markers == markNewest && index == len(r.history)-1 || r.markers == markOpener && index == 0
}

// message is one turn of a conversation. Its texts are escaped, and it does not change once sealed.
type message struct {
	assistant bool
	text      string
	call      *toolCall // the call that an assistant makes, or that a user's message answers
	notes     []string  // further text blocks of a user's message
	*piece
}

type toolCall struct {
	id, name, arguments string
	answeredWith        []template
}

// blocks counts the positions that the message takes in a marker's lookback.
func (m *message) blocks() int {
	if m.assistant && m.call != nil {
		return 2
	}
	return 1 + len(m.notes)
}

// agent is the fixed part of a prompt: the main thread's, a subagent's or the title writer's.
type agent struct {
	base      request
	toolNames []string
	latest    *sent // its most recent call, which a new conversation could share a prefix with
}

func (a *application) newAgent(model, intro string, systemTokens int, tools []int) *agent {
	g := &agent{base: request{model: model, region: "us-east-1", ttl: a.TTL}}
	for _, index := range tools {
		t := a.words.tool(index, a.Name)
		g.toolNames = append(g.toolNames, t.name)
		g.base.tools = append(g.base.tools, a.toolPiece(t))
	}
	g.base.sections[introSection] = textPiece(intro + "\n\n")
	if systemTokens > 0 {
		g.base.sections[styleSection] = textPiece(styles[0])
		// Prompts depend on names alone, so that runs with other seeds are the same application.
		g.base.sections[rulesSection] = newPiece(a.words.ruleBook(systemTokens, stream(0).named(intro)))
	}
	return g
}

var styles = [2]string{
	"# Style\nLead with the answer, then give the evidence. Keep replies short and plain.\n\n",
	"# Style\nLead with the answer, then explain your reasoning. Keep replies warm and plain.\n\n",
}

func (v *vocabulary) ruleBook(tokens int, random *stream) string {
	headings := []string{"Safety", "Using tools", "Investigating", "Making changes", "Privacy", "Escalation"}
	var book strings.Builder
	for _, heading := range headings {
		fmt.Fprintf(&book, `# %s\n%s\n`, heading, v.fill(rules, tokens/len(headings), random))
	}
	return book.String()
}

func (a *application) toolPiece(t tool) *piece { return newPiece(a.wire.tool(t)) }

func (a *application) seal(m message) *message {
	m.piece = newPiece(a.wire.message(&m))
	return &m
}
