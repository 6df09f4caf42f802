package provider

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// ParsePrices reads a price list laid out like prices.csv.
func ParsePrices(data []byte) ([]Price, error) {
	reader := csv.NewReader(bytes.NewReader(data))
	header, err := reader.Read()
	if err != nil {
		return nil, fmt.Errorf("no header: %w", err)
	}
	var prices []Price
	for {
		fields, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return prices, nil
		}
		if err != nil {
			return nil, err
		}
		price, err := parsePrice(func(column string) string {
			if i := slices.Index(header, column); i >= 0 {
				return strings.TrimSpace(fields[i])
			}
			return ""
		})
		if err != nil {
			line, _ := reader.FieldPos(0)
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		prices = append(prices, price)
	}
}

func parsePrice(field func(column string) string) (Price, error) {
	var failed error
	number := func(column string, otherwise float64) float64 {
		if field(column) == "" {
			return otherwise
		}
		n, err := strconv.ParseFloat(field(column), 64)
		if err != nil || !(n >= 0) || math.IsInf(n, 0) {
			failed = fmt.Errorf("%s is %q, not a number of 0 or more", column, field(column))
		}
		return n
	}
	price := Price{Model: Normalize(field("model")), Input: number("input", -1), Output: number("output", -1)}
	if failed == nil && (price.Model == "" || price.Input < 0 || price.Output < 0) {
		return Price{}, errors.New("model, input and output are required")
	}
	price.Read, price.Write = number("cache_read", price.Input), number("cache_write", price.Input)
	price.WriteLong = number("cache_write_long", price.Write)
	price.AboveTokens, price.MinTokens = int64(number("above_tokens", 0)), int64(number("min_cacheable_tokens", 0))
	var err error
	if from := field("from"); from != "" {
		price.From, err = time.Parse(time.DateOnly, from)
	}
	return price, cmp.Or(failed, err)
}
