package provider

import (
	_ "embed"
	"encoding/csv"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

//go:embed windows.csv
var windowsCSV string

type windowRow struct {
	models *regexp.Regexp
	tokens int64
}

// windowRows is searched in order.
var windowRows = sync.OnceValue(func() (rows []windowRow) {
	for _, f := range must(csv.NewReader(strings.NewReader(windowsCSV)).ReadAll())[1:] {
		rows = append(rows, windowRow{regexp.MustCompile(f[0]), must(strconv.ParseInt(f[1], 10, 64))})
	}
	return rows
})

// ContextWindow returns the size of the model's context window in tokens, or 0 if it is not known.
func (m *Model) ContextWindow() int64 {
	for _, row := range windowRows() {
		if row.models.MatchString(m.Name) {
			return row.tokens
		}
	}
	return 0
}
