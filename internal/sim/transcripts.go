package sim

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// ClaudeCode is a developer's Claude Code sessions, for WriteTranscripts: subagents, rewinds, idle expiries,
// and a compaction in about a third of the sessions.
func ClaudeCode(seed uint64, sessions int) Config {
	return Config{Seed: seed, Duration: time.Duration(sessions) * time.Hour, Apps: []App{{
		Name: "claude-code", Theme: CodeReview, Sessions: sessions, Users: 3, Turns: Range{30, 45},
		Tools: 30, SystemTokens: 6000, PauseRate: 0.08, LookAlikes: LookAlikes{Subagents: 0.05, Rewinds: 0.01},
		Releases: []Release{{Version: "2.1.199", Faults: []Fault{{Name: Compaction, Share: 0.34, Every: 30}}}},
	}}}
}

// WriteTranscripts writes the traffic as Claude Code transcripts under dir/projects: a file for each session
// and subagent, and a line for each content block. Applications must speak Anthropic and have no title calls
// or forks, which transcripts do not record. A Call's Time is when it was sent; its lines are stamped later.
func WriteTranscripts(config Config, dir string) (Truth, error) {
	for _, app := range config.Apps {
		if app.withDefaults().Dialect != Anthropic || app.LookAlikes.Titles > 0 || app.LookAlikes.Forks > 0 {
			return Truth{}, fmt.Errorf("application %q: transcripts hold Anthropic calls, without titles or forks", app.Name)
		}
	}
	log := &transcriptLog{dir: dir, open: map[*session]map[string]*buffer{}}
	truth, err := simulate(config, log.write)
	if err != nil {
		return truth, err
	}
	for s := range log.open { // those that a limit cut short
		if err := log.save(s); err != nil {
			return truth, err
		}
	}
	return truth, nil
}

// transcriptLog holds each session's files, by path, until the session ends.
type transcriptLog struct {
	dir  string
	open map[*session]map[string]*buffer
}

func (l *transcriptLog) write(d *draft, c *sent) (int, error) {
	s := d.session
	path := filepath.Join(l.dir, "projects", "-home-"+s.user+"-shop", c.Session)
	if c.agentID != "" {
		path = filepath.Join(path, "subagents", "agent-"+c.agentID)
	}
	if l.open[s] == nil {
		l.open[s] = map[string]*buffer{}
	}
	if l.open[s][path] == nil {
		l.open[s][path] = new(buffer)
	}
	b := l.open[s][path]
	before := len(*b)
	b.transcriptLines(d, c)
	if s.done == len(s.steps)-1 {
		return len(*b) - before, l.save(s)
	}
	return len(*b) - before, nil
}

func (l *transcriptLog) save(s *session) error {
	for path, lines := range l.open[s] {
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			return err
		}
		if err := os.WriteFile(path+".jsonl", *lines, 0o600); err != nil {
			return err
		}
	}
	delete(l.open, s)
	return nil
}

// lineID is the uuid of one of a call's lines, found from the call's id alone so that children can point to it.
func lineID(callID, line string) string { return stream(0).named(callID).named(line).uuid() }

func (b *buffer) transcriptLines(d *draft, c *sent) {
	previous := "null"
	if c.ParentID != "" {
		previous = `"` + lineID(c.ParentID, "last") + `"`
	}
	begin := func(kind, line string, at time.Time) {
		id := lineID(c.ID, line)
		b.add(`{"parentUuid":`, previous, `,"isSidechain":`, either(c.agentID == "", "false", `true,"agentId":"`+c.agentID+`"`),
			`,"userType":"external","cwd":"/home/`, c.User, `/shop","sessionId":"`, c.Session, `","version":"`, escape(c.Version),
			`","gitBranch":"main","type":"`, kind, `","uuid":"`, id, `","timestamp":"`, at.Format(timestampLayout), `",`)
		previous = `"` + id + `"`
	}
	if d.compacted {
		logicalParent := previous
		previous = "null"
		begin("system", "boundary", c.Time)
		b.add(`"subtype":"compact_boundary","content":"Conversation compacted","logicalParentUuid":`, logicalParent)
		b.count(`,"compactMetadata":{"trigger":"auto","preTokens":`, d.parent.Prompt)
		b.add("}}\n")
	}
	begin("user", "input", c.Time)
	b.add(either(d.compacted, `"isCompactSummary":true,`, ""), `"message":`, c.history[len(c.history)-1].json, "}\n")

	blocks := []string{anthropicText(c.reply.text)}
	if c.reply.call != nil {
		blocks = append(blocks, anthropicToolUse(c.reply.call))
	}
	for i, block := range blocks {
		// Only the last line has the final count of output tokens.
		line, at, usage, stop := "last", c.Time.Add(c.Latency), c.Usage, either(c.reply.call != nil, `"tool_use"`, `"end_turn"`)
		if i < len(blocks)-1 {
			line, at, usage.Output, stop = "first", c.Time.Add(c.TTFT), 1, "null"
		}
		begin("assistant", line, at)
		b.add(`"requestId":"`, d.random.named("request").id("req_01", 20), `","message":{"id":"`, c.ID,
			`","type":"message","role":"assistant","model":"`, c.Model, `","content":[`, block, `],"stop_reason":`, stop, ",")
		b.anthropicUsage(usage, d.ttl)
		b.add("}}\n")
	}
}
