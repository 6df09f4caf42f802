package sim

import (
	"cmp"
	"container/heap"
	"fmt"
	"io"
	"time"
)

// Run writes the traffic as exchange lines, in time order, and returns what really happened.
func Run(config Config, w io.Writer) (Truth, error) {
	log := &exchangeLog{config: config, w: w}
	truth, err := simulate(config, log.write)
	if err != nil {
		return truth, err
	}
	return truth, log.flush()
}

// application is an App made ready to run.
type application struct {
	App
	start                time.Time
	span                 time.Duration
	random               stream
	words                *vocabulary
	wire                 *wire
	main, helper, titler *agent
	layouts              []layoutChoice
	memo                 map[string][]*piece
}

func newApplication(config Config, app App) (*application, error) {
	app = app.withDefaults()
	a := &application{App: app, memo: map[string][]*piece{}}
	a.start = cmp.Or(config.Start, defaultStart).UTC()
	a.span = cmp.Or(config.Duration, time.Duration(app.Sessions)*time.Minute)
	if err := app.validate(a.span); err != nil {
		return nil, fmt.Errorf("application %q: %w", app.Name, err)
	}
	a.random = *stream(config.Seed).named(app.Name).numbered(uint64(a.start.Unix()))
	a.words, a.wire = &vocabularies[app.Theme], wires[app.Dialect]
	tools := make([]int, app.Tools)
	for i := range tools {
		tools[i] = i
	}
	a.main = a.newAgent(app.Model, "You are "+app.Name+", an assistant that "+a.words.role+".", app.SystemTokens, tools)
	a.helper = a.newAgent(app.Model, "You research one question for "+app.Name+" and change nothing.", 1800,
		[]int{maxTools - 1, webSearchTool, readFileTool, searchLogsTool})
	a.titler = a.newAgent(lineups[app.Dialect].small, "Write a title of at most six words for this conversation.", 0, nil)
	a.titler.base.markers = markNothing
	a.layouts = layoutsOf(app)
	return a, nil
}

var defaultStart = time.Date(2026, time.December, 1, 0, 0, 0, 0, time.UTC)

// recorder logs a call and returns the bytes that it took.
type recorder func(*draft, *sent) (int, error)

func simulate(config Config, record recorder) (Truth, error) {
	var queue agenda
	names := map[string]bool{}
	for _, app := range config.Apps {
		a, err := newApplication(config, app)
		if err != nil {
			return Truth{}, err
		}
		if names[app.Name] {
			return Truth{}, fmt.Errorf("two applications are named %q", app.Name)
		}
		names[app.Name] = true
		a.admit(&queue, 0)
	}
	var truth Truth
	var d draft
	host := provider{cache: cache{entries: map[uint64]entry{}}}
	for len(queue) > 0 && !config.reached(truth.Totals) {
		s := heap.Pop(&queue).(*session)
		if s.done == 0 && s.index%s.app.Burst == 0 {
			s.app.admit(&queue, s.index+s.app.Burst)
		}
		s.compose(&d)
		call := host.answer(&d)
		size, err := record(&d, call)
		if err != nil {
			return truth, err
		}
		truth.add(call.Call, size, config.TotalsOnly)
		if s.remember(&d, call); s.done < len(s.steps) {
			heap.Push(&queue, s)
		}
	}
	return truth, nil
}

// admit puts the next group of sessions on the agenda, so that only open sessions take memory.
func (a *application) admit(queue *agenda, first int) {
	for index := first; index < min(first+a.Burst, a.Sessions); index++ {
		heap.Push(queue, a.newSession(index))
	}
}

func (c Config) reached(t Totals) bool {
	return c.MaxCalls > 0 && t.Requests >= c.MaxCalls || c.MaxBytes > 0 && t.Bytes >= c.MaxBytes
}
