package queries

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	duckdb "github.com/duckdb/duckdb-go/v2"
	"golang.org/x/sync/errgroup"
)

// table maps the columns of a table to a Go type, once for both directions, so that bulk rows need no reflection.
type table[T any] struct {
	name    string
	columns []column[T]
}

type column[T any] struct {
	name string
	get  func(*T) driver.Value  // nil for NULL
	set  func(*T, driver.Value) // not called for NULL; nil if the column is only written
}

// field is a column that is NULL when its field has the zero value.
func field[T any, V comparable](name string, at func(*T) *V) column[T] {
	return column[T]{name, orNull(func(row *T) V { return *at(row) }), func(row *T, v driver.Value) { *at(row) = v.(V) }}
}

// derived is a column that is only written, as NULL for the zero value.
func derived[T any, V comparable](name string, get func(*T) V) column[T] {
	return column[T]{name: name, get: orNull(get)}
}

func orNull[T any, V comparable](get func(*T) V) func(*T) driver.Value {
	return func(row *T) driver.Value {
		var zero V
		if v := get(row); v != zero {
			return v
		}
		return nil
	}
}

// optional is a column in which zero is a value, and a flag beside the field says whether there is one.
func optional[T, V any](name string, at func(*T) (*V, *bool)) column[T] {
	get := func(row *T) driver.Value {
		if value, known := at(row); *known {
			return *value
		}
		return nil
	}
	return column[T]{name, get, func(row *T, v driver.Value) {
		value, known := at(row)
		*value, *known = v.(V), true
	}}
}

func milliseconds[T any](name string, at func(*T) *time.Duration) column[T] {
	return column[T]{name, orNull(func(row *T) int64 { return at(row).Milliseconds() }),
		func(row *T, v driver.Value) { *at(row) = time.Duration(v.(int64)) * time.Millisecond }}
}

func namesOf[T any](columns []column[T]) (names []string) {
	for _, c := range columns {
		names = append(names, c.name)
	}
	return names
}

// appendRows leaves out columns that are NULL in every row, since each NULL costs a call into C.
func (t table[T]) appendRows(s *Store, rows []*T) error {
	if len(rows) == 0 {
		return nil
	}
	var columns []column[T]
	unused := slices.Clone(t.columns)
	for _, row := range rows {
		unused = slices.DeleteFunc(unused, func(c column[T]) bool {
			used := c.get(row) != nil
			if used {
				columns = append(columns, c)
			}
			return used
		})
	}
	return wrap(t.name, s.conn.Raw(func(conn any) error {
		// Appenders fill their own memory, so several can at once. They are closed in order, which keeps the rows'.
		const fewest = 4096
		var (
			appenders []*duckdb.Appender
			filling   errgroup.Group
			err       error
		)
		for share := range slices.Chunk(rows, max(fewest, len(rows)/runtime.GOMAXPROCS(0)+1)) {
			var appender *duckdb.Appender
			if appender, err = duckdb.NewAppenderWithColumns(conn.(driver.Conn), "", "", t.name, namesOf(columns)); err != nil {
				break
			}
			appenders = append(appenders, appender)
			filling.Go(func() error { return fill(appender, columns, share) })
		}
		err = errors.Join(err, filling.Wait())
		for _, appender := range appenders {
			err = errors.Join(err, appender.Close())
		}
		return err
	}))
}

func fill[T any](appender *duckdb.Appender, columns []column[T], rows []*T) error {
	values := make([]driver.Value, len(columns))
	for _, row := range rows {
		for i, c := range columns {
			values[i] = c.get(row)
		}
		if err := appender.AppendRow(values...); err != nil {
			return err
		}
	}
	return nil
}

// load reads the rows that an embedded SQL file selects. The file is what follows "SELECT columns FROM table".
func (t table[T]) load(ctx context.Context, s *Store, which string, data any, newRow func() *T) (loaded []*T, err error) {
	columns := slices.DeleteFunc(slices.Clone(t.columns), func(c column[T]) bool { return c.set == nil })
	clause, args, err := s.render(which, data)
	if err != nil {
		return nil, err
	}
	named := make([]driver.NamedValue, len(args))
	for i, arg := range args {
		named[i] = driver.NamedValue{Ordinal: i + 1, Value: arg}
	}
	query := "SELECT " + strings.Join(namesOf(columns), ", ") + " FROM " + t.name + "\n" + clause
	err = s.conn.Raw(func(conn any) error {
		rows, err := conn.(driver.QueryerContext).QueryContext(ctx, query, named)
		if err != nil {
			return err
		}
		values := make([]driver.Value, len(columns))
		for err = rows.Next(values); err == nil; err = rows.Next(values) {
			row := newRow()
			for i, c := range columns {
				if values[i] != nil {
					c.set(row, values[i])
				}
			}
			loaded = append(loaded, row)
		}
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return errors.Join(err, rows.Close())
	})
	return loaded, wrap(which, err)
}

var wantedTable = table[uint64]{"wanted", []column[uint64]{{name: "key", get: func(key *uint64) driver.Value { return *key }}}}

// want fills the temporary table "wanted" with keys, for the next query to join.
func (s *Store) want(ctx context.Context, keys []uint64) error {
	if _, err := s.conn.ExecContext(ctx, "CREATE OR REPLACE TEMP TABLE wanted (key UBIGINT)"); err != nil {
		return err
	}
	return wantedTable.appendRows(s, pointers(keys))
}

func pointers[T any](values []T) []*T {
	rows := make([]*T, len(values))
	for i := range values {
		rows[i] = &values[i]
	}
	return rows
}
