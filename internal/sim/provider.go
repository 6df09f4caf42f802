package sim

import (
	"fmt"
	"time"
)

// provider answers requests. Its usage comes from the prompt and the cache alone.
type provider struct {
	cache  cache
	layout layout
}

func (p *provider) answer(d *draft) *sent {
	s, app := d.session, d.session.app
	markers := app.Dialect.usesMarkers()
	p.layout.measure(&d.request, markers)
	v := visit{p.layout.boundaries, markers, minimumTokens[d.model], d.at.UnixMilli(), automaticTTL}
	if markers {
		v.ttl = d.ttl
	}
	call := &sent{history: d.history, reply: d.reply(), states: d.states, Call: Call{
		ID: d.random.named("id").id(app.wire.responsePrefix, 20), Time: d.at, Thread: threads[d.kind],
		Session: s.id, App: app.Name, Version: s.release.Version, User: s.user, Model: d.model,
	}}
	if d.parent != nil {
		call.ParentID, call.agentID = d.parent.ID, d.parent.agentID
	}
	if d.kind == subagentOpens {
		call.agentID = fmt.Sprintf("a%015x", d.random.named("agent").next()>>4)
	}

	outcome := outcome{layout: &p.layout, ttl: v.ttl, missed: d.random.named("miss").chance(app.MissRate + s.release.MissRate)}
	if !outcome.missed {
		call.Read, outcome.raced = p.cache.lookup(v)
	}
	call.Prompt, call.Output = p.layout.end.tokens+closingTokens, call.reply.tokens
	call.TTFT = firstTokenAfter(call.Prompt-call.Read, call.Read, d.random.named("ttft"))
	call.Latency = call.TTFT + time.Duration(call.Output)*15*time.Millisecond
	if stored := p.cache.store(v, v.at+call.TTFT.Milliseconds()); markers {
		call.Write = max(0, stored-call.Read)
	}
	call.Uncached = call.Prompt - call.Read - call.Write
	outcome.explain(d, &call.Call)
	return call
}

func firstTokenAfter(fresh, read int, random *stream) time.Duration {
	ms := (380 + fresh/9 + read/250) * random.between(80, 130) / 100
	return min(time.Duration(ms)*time.Millisecond, 6*time.Second)
}
