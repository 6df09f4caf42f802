package ingest

import (
	"fmt"

	"github.com/zeebo/xxh3"
)

// trail is what the path from the start of a transcript to an entry says about the next call on it.
type trail struct {
	call   string // the last call on the path
	facts  Facts  // what has happened since
	copied bool   // that call was replayed from another session
}

// link places c at the end of the path, and returns the path that then ends in c.
func (t trail) link(c *Call, copied bool) trail {
	c.ParentID = t.call
	c.Facts |= t.facts
	switch {
	case copied:
		c.Facts |= Copied
	case t.copied:
		c.Facts |= Forked
	}
	return trail{call: c.ID, copied: copied}
}

// derivedID names a call by the parts of its record that a fork or a copy leaves alone.
func derivedID(parts ...any) string {
	return fmt.Sprintf("call_%x", xxh3.Hash128(fmt.Appendln(nil, parts...)).Bytes())[:29]
}
