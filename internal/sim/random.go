package sim

import (
	"fmt"
	"time"

	"github.com/zeebo/xxh3"
)

// stream is a SplitMix64 generator. It is one word, so every decision can have a stream of its own,
// and turning one thing on or off never shifts the draws of another.
type stream uint64

const golden = 0x9e3779b97f4a7c15

func mix(a, b uint64) uint64 {
	z := a*golden + b + 1
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// named and numbered derive independent streams without advancing s.
func (s stream) named(purpose string) *stream { return s.numbered(xxh3.HashString(purpose)) }

func (s stream) numbered(n uint64) *stream {
	child := stream(mix(uint64(s), n))
	return &child
}

func (s *stream) next() uint64 {
	*s += golden
	return mix(0, uint64(*s))
}

func (s *stream) below(n int) int        { return int(s.next() % uint64(n)) }
func (s *stream) between(lo, hi int) int { return lo + s.below(hi-lo+1) }
func (s *stream) chance(p float64) bool  { return fraction(s.next()) < p }

func fraction(n uint64) float64 { return float64(n>>11) / (1 << 53) }

func (s *stream) duration(lo, hi time.Duration) time.Duration {
	return time.Duration(s.between(int(lo.Milliseconds()), int(hi.Milliseconds()))) * time.Millisecond
}

// around draws a right-skewed number whose mean is close to typical.
func (s *stream) around(typical int) int {
	return typical * s.between(40, 160) * s.between(40, 160) / 10000
}

func pick[T any](s *stream, from []T) T { return from[s.below(len(from))] }

func (s *stream) id(prefix string, length int) string {
	const alphabet = "0123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
	id := append(make([]byte, 0, 40), prefix...)
	for range length {
		id = append(id, alphabet[s.below(len(alphabet))])
	}
	return string(id)
}

func (s *stream) uuid() string {
	a, b := s.next(), s.next()
	return fmt.Sprintf("%08x-%04x-4%03x-a%03x-%012x", a>>32, a>>16&0xffff, a&0xfff, b>>52, b&(1<<48-1))
}
