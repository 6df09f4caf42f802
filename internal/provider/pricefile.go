package provider

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ParsePrices reads a price list: a table laid out like prices.csv, or LiteLLM's JSON.
func ParsePrices(data []byte) (prices []Price, err error) {
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return nil, err
	}
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		prices, err = parseLiteLLM(data)
	} else {
		prices, err = parseTable(data)
	}
	if err == nil && len(prices) == 0 {
		err = errors.New("it holds no prices")
	}
	return prices, err
}

// priceRow is a row's cells by the name of their column.
type priceRow map[string]string

func parseTable(data []byte) ([]Price, error) {
	if !bytes.Contains(data, []byte("\n")) {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	for _, separator := range ",\t;|" {
		reader := csv.NewReader(bytes.NewReader(data))
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
		for cells, err := reader.Read(); err == nil; cells, err = reader.Read() {
			if has := rowOf(cells, cells); has["model"] != "" && has["input"] != "" && has["output"] != "" {
				return parseRows(reader, cells)
			}
		}
	}
	return nil, errors.New("no header with the columns model, input and output")
}

var (
	notAWord = regexp.MustCompile(`[^a-z0-9]+`)
	// columnAliases is by name without its punctuation.
	columnAliases = map[string]string{
		"cacheread": "cache_read", "cachewrite": "cache_write", "cachewrite5m": "cache_write",
		"cachewritelong": "cache_write_long", "cachewrite1h": "cache_write_long",
		"abovetokens": "above_tokens", "mincacheabletokens": "min_cacheable_tokens",
		"longcontextthreshold": "long_context_threshold", "longcontextmultiplierorprices": "long_context_prices",
		"longcontextprices": "long_context_prices",
	}
)

func rowOf(header, cells []string) priceRow {
	row := priceRow{}
	for i, name := range header[:min(len(header), len(cells))] {
		name = notAWord.ReplaceAllString(strings.ToLower(name), "")
		if cell := strings.TrimSpace(cells[i]); cell != "" {
			row[cmp.Or(columnAliases[name], name)] = cell
		}
	}
	return row
}

func parseRows(reader *csv.Reader, header []string) (prices []Price, err error) {
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return prices, nil
		}
		if err != nil {
			return nil, err
		}
		row := rowOf(header, cells)
		if len(row) == 0 {
			continue
		}
		read, err := row.prices()
		if len(cells) > len(header) && strings.Join(cells[len(header):], "") != "" {
			err = errors.New("more cells than the header has")
		}
		if err != nil {
			line, _ := reader.FieldPos(0)
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		prices = append(prices, read...)
	}
}

// prices returns the row's price, and a second if it also has one for long prompts, as "input=4;output=18".
func (row priceRow) prices() ([]Price, error) {
	price, err := row.price()
	if err != nil || row["long_context_threshold"] == "" {
		return []Price{price}, err
	}
	var names, rates []string
	for pair := range strings.SplitSeq(row["long_context_prices"], ";") {
		name, rate, _ := strings.Cut(pair, "=")
		names, rates = append(names, name), append(rates, rate)
	}
	long := rowOf(names, rates)
	long["model"], long["from"], long["above_tokens"] = row["model"], row["from"], row["long_context_threshold"]
	longPrice, err := long.price()
	if err != nil {
		return nil, fmt.Errorf("long_context_prices: %w", err)
	}
	return []Price{price, longPrice}, nil
}

var thousands = regexp.MustCompile(`[,. '’\x{a0}\x{202f}](\d{3})`)

func (row priceRow) price() (Price, error) {
	var failed error
	number := func(column, text string, otherwise float64) float64 {
		if text == "" {
			return otherwise
		}
		n, err := strconv.ParseFloat(text, 64)
		if err != nil || !(n >= 0) || n > math.MaxInt32 {
			failed = fmt.Errorf("%s is %.24q, not a number of 0 or more", column, row[column])
		}
		return n
	}
	// No rate reaches a thousand dollars, so a comma in one is a decimal point.
	rate := func(column string, otherwise float64) float64 {
		return number(column, strings.Replace(strings.Trim(row[column], "$ "), ",", ".", 1), otherwise)
	}
	tokens := func(column string) int64 {
		return int64(number(column, thousands.ReplaceAllString(row[column], "$1"), 0))
	}

	price := Price{Model: Normalize(row["model"]), Input: rate("input", -1), Output: rate("output", -1)}
	if failed == nil && (price.Model == "" || price.Input < 0 || price.Output < 0) {
		return Price{}, errors.New("model, input and output are required")
	}
	price.Read, price.Write = rate("cache_read", price.Input), rate("cache_write", price.Input)
	price.WriteLong = rate("cache_write_long", price.Write)
	price.AboveTokens, price.MinTokens = tokens("above_tokens"), tokens("min_cacheable_tokens")
	if from := row["from"]; from != "" {
		days := readingsOf(from)
		if len(days) != 1 {
			return Price{}, fmt.Errorf("from is %.24q; write it as 2026-04-01", from)
		}
		price.From = days[0]
	}
	return price, failed
}

// readingsOf returns the days that a date may mean, once a spreadsheet has saved it in its own way.
func readingsOf(date string) (days []time.Time) {
	for _, layout := range []string{time.DateOnly, "2006/1/2", "2.1.2006", "2/1/2006", "1/2/2006", "2 Jan 2006", "2-Jan-2006", "Jan 2, 2006"} {
		if day, err := time.Parse(layout, date); err == nil && !slices.Contains(days, day) {
			days = append(days, day)
		}
	}
	return days
}
