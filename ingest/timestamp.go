package ingest

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/araddon/dateparse"
)

var errNoTime = errors.New("no timestamp")

// parseTime reads Unix seconds, milliseconds, microseconds or nanoseconds, or a written date. One with no zone is UTC.
func parseTime(text string) (time.Time, error) {
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return at, nil
	}
	if text = strings.TrimSpace(text); text == "" {
		return time.Time{}, errNoTime
	}
	if n, err := strconv.ParseFloat(text, 64); err == nil {
		return unixTime(n)
	}
	at, err := dateparse.ParseStrict(text)
	if err != nil {
		return time.Time{}, fmt.Errorf("cannot read the time %.40q; write it as RFC 3339, such as 2026-04-01T09:30:00Z", text)
	}
	return at, nil
}

// unixTime tells the units apart by size, which is safe for the years in which language models have had logs.
func unixTime(n float64) (time.Time, error) {
	for _, microseconds := range [...]float64{1e6, 1e3, 1, 1e-3} {
		if at := n * microseconds; at >= 0 && at < 1e17 {
			return time.UnixMicro(int64(math.Round(at))), nil
		}
	}
	return time.Time{}, fmt.Errorf("impossible time %g", n)
}
