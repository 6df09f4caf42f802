package sim

import (
	"fmt"
	"io"
)

const timestampLayout = "2006-01-02T15:04:05.000Z"

// exchangeLog writes calls as exchange lines.
type exchangeLog struct {
	config  Config
	w       io.Writer
	pending buffer
}

func (l *exchangeLog) write(d *draft, c *sent) (int, error) {
	b, wire := &l.pending, d.session.app.wire
	before := len(*b)
	b.add(`{"timestamp":"`)
	*b = c.Time.AppendFormat(*b, timestampLayout)
	b.add(`","id":"`, c.ID, `","url":"`, wire.url(&d.request))
	if !l.config.OmitSessionIDs {
		b.add(`","session_id":"`, c.Session)
	}
	b.add(`"`)
	if !l.config.OmitLabels {
		b.add(`,"labels":{"app":"`, escape(c.App), `","version":"`, escape(c.Version), `","user":"`, c.User, `","region":"`, d.region, `"}`)
	}
	b.count(`,"ttft_ms":`, int(c.TTFT.Milliseconds()))
	b.count(`,"latency_ms":`, int(c.Latency.Milliseconds()))
	if !l.config.OmitBodies {
		b.add(`,"request":`)
		wire.request(b, &d.request)
	}
	b.add(`,"response":`)
	wire.response(b, c, &d.request)
	b.add("}\n")
	size := len(*b) - before
	if len(*b) < 256<<10 {
		return size, nil
	}
	return size, l.flush()
}

func (l *exchangeLog) flush() error {
	if _, err := l.w.Write(l.pending); err != nil {
		return fmt.Errorf("writing simulated traffic: %w", err)
	}
	l.pending = l.pending[:0]
	return nil
}
