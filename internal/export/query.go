package export

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/renameio/v2"

	"github.com/cachewatch/cachewatch/queries"
)

// Query writes the result of a user's query to a file in a scratch folder, and returns its path.
func Query(ctx context.Context, store *queries.Store, query string, format Format, scratch string) (string, error) {
	if err := store.CheckQuery(query); err != nil {
		return "", err
	}
	return engine{store.Conn()}.writeResult(ctx, statement("query", query), format, scratch)
}

// Result is Query for rows that Trino has sent.
func Result(ctx context.Context, result queries.Result, format Format, scratch string) (path string, err error) {
	store, err := queries.OpenEmpty(ctx)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	into := load{Table: "result", Path: filepath.Join(scratch, "rows.json")}
	for i, name := range result.Columns {
		into.Columns = append(into.Columns, Column{name, duckTypeOf(result.Types[i])})
	}
	var lines bytes.Buffer
	encoder := jsontext.NewEncoder(&lines)
	for _, row := range result.Rows {
		object := make(map[string]any, len(row))
		for i, value := range row {
			object[result.Columns[i]] = value
		}
		if err := json.MarshalEncode(encoder, object); err != nil {
			return "", err
		}
	}
	db := engine{store.Conn()}
	if err := errors.Join(os.WriteFile(into.Path, lines.Bytes(), 0o600), db.exec(ctx, "create", into), db.exec(ctx, "load json", into)); err != nil {
		return "", err
	}
	return db.writeResult(ctx, into.Table, format, scratch)
}

func duckTypeOf(trinoType string) string {
	name, _, _ := strings.Cut(strings.ToUpper(trinoType), "(")
	switch name {
	case "BOOLEAN", "DATE":
		return name
	case "TINYINT", "SMALLINT", "INTEGER", "BIGINT":
		return "BIGINT"
	case "REAL", "DOUBLE", "DECIMAL":
		return "DOUBLE"
	case "TIMESTAMP", timestampUTC:
		return timestampUTC
	}
	return "VARCHAR"
}

func (e engine) writeResult(ctx context.Context, relation string, format Format, scratch string) (string, error) {
	if err := e.exec(ctx, "prepare", filepath.Join(scratch, "spill")); err != nil {
		return "", err
	}
	path := filepath.Join(scratch, "result")
	_, err := e.write(ctx, selection{Relation: relation}, format, path)
	return path, err
}

// Replace gives a file new content at one stroke. A device or a pipe, such as /dev/stdout, is simply written to.
func Replace(path string, content io.Reader) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		out, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		_, err = io.Copy(out, content)
		return errors.Join(err, out.Close())
	}
	pending, err := renameio.NewPendingFile(path, renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }()
	if _, err := io.Copy(pending, content); err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}
