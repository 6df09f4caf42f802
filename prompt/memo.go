package prompt

import (
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/cachewatch/cachewatch/internal/jsonscan"
)

// memoBudget bounds the bytes that a Parser remembers. When it is spent the Parser starts afresh.
const memoBudget = 96 << 20

// seen is an array element that has been read before, and the elements that have followed it.
// A JSON object or string delimits itself, so input that starts with raw is that element, whatever comes after.
type seen struct {
	raw  string
	next [4]atomic.Pointer[seen]
	turn atomic.Uint32
	element
}

func (e *seen) starts(input []byte) bool {
	return e != nil && len(input) >= len(e.raw) && string(input[:len(e.raw)]) == e.raw
}

// memo lets a Parser step over the bytes it has seen, which are nearly all of a log, by comparing them.
type memo struct {
	tools, system, messages seen // what has opened each list

	mu     sync.RWMutex
	byHash map[uint64]*seen
	blocks map[uint64]*Block
	size   atomic.Int64
}

func newMemo() *memo {
	return &memo{byHash: map[uint64]*seen{}, blocks: map[uint64]*Block{}}
}

func (m *memo) head(section Section) *seen {
	switch section {
	case Tools:
		return &m.tools
	case System:
		return &m.system
	}
	return &m.messages
}

// read returns the element at the cursor, which follows previous, or nil if there is none to be had.
func (m *memo) read(s *jsonscan.Scanner, section Section, previous *seen) *seen {
	input := s.Rest()
	for i := range previous.next {
		if guess := previous.next[i].Load(); guess.starts(input) {
			s.Advance(len(guess.raw))
			return guess
		}
	}
	raw := s.Raw()
	if len(raw) == 0 || (raw[0] != '{' && raw[0] != '"') {
		return nil
	}
	found, err := m.lookUp(section, raw)
	if err != nil {
		s.Fail(err)
		return nil
	}
	previous.next[int(previous.turn.Add(1)-1)%len(previous.next)].Store(found)
	return found
}

func (m *memo) lookUp(section Section, raw []byte) (*seen, error) {
	hash := xxh3.Hash(raw) + uint64(len(section))
	m.mu.RLock()
	found := m.byHash[hash]
	m.mu.RUnlock()
	if found.starts(raw) {
		return found, nil
	}
	read, err := readElement(section, raw)
	if err != nil {
		return nil, err
	}
	found = &seen{raw: string(raw), element: read}
	const overhead = 200
	size := len(raw) + overhead
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, block := range found.blocks {
		if known := m.blocks[block.Hash]; known != nil {
			found.blocks[i] = known
		} else {
			m.blocks[block.Hash] = block
			size += block.Size + overhead
		}
	}
	m.byHash[hash] = found
	m.size.Add(int64(size))
	return found, nil
}
