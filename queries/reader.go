package queries

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"strings"
	"text/template"

	"github.com/georgysavva/scany/v2/sqlscan"
)

// Reader answers questions from the public views alone.
type Reader struct {
	db Querier
}

// Querier is a database that has the public views.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// Definition returns the query behind a view that is made from other views: sessions or incidents.
func Definition(view string) (string, error) {
	text, _, err := new(Reader).render("view_"+view, nil)
	return text, err
}

// The SQL files are templates. A value goes in through bind, never as text.
//
//go:embed sql/*.sql
var sqlFiles embed.FS

// render returns the text of an embedded SQL file and its arguments.
func (r *Reader) render(name string, data any) (string, []any, error) {
	var args []any
	bind := func(value any) string {
		args = append(args, value)
		return "?"
	}
	file, err := template.New(name+".sql").Funcs(template.FuncMap{"bind": bind}).ParseFS(sqlFiles, "sql/"+name+".sql", "sql/shared.sql")
	if err != nil {
		return "", nil, err
	}
	var text strings.Builder
	err = file.Execute(&text, data)
	return text.String(), args, err
}

// selectAll runs an embedded query. Columns go to the fields of T with the same name in snake case, or db tag.
func selectAll[T any](ctx context.Context, r *Reader, name string, data any) ([]T, error) {
	rows := []T{}
	text, args, err := r.render(name, data)
	if err == nil {
		err = sqlscan.Select(ctx, r.db, &rows, text, args...)
	}
	return rows, wrap(name, err)
}

// selectOne runs an embedded query that returns one row.
func selectOne[T any](ctx context.Context, r *Reader, name string, data any) (row T, err error) {
	text, args, err := r.render(name, data)
	if err == nil {
		err = sqlscan.Get(ctx, r.db, &row, text, args...)
	}
	return row, wrap(name, err)
}

func wrap(query string, err error) error {
	if err != nil {
		return fmt.Errorf("store (%s): %w", query, err)
	}
	return nil
}
