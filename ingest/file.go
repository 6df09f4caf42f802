package ingest

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"sync"
)

// fileJob reads one file.
type fileJob struct {
	*Reader
	input
	ctx     context.Context
	batches chan<- pending

	file      *os.File // nil for a stream, which has no checkpoint
	consumed  countingReader
	accounted int64
	earlier   Checkpoint // set if the file has only grown since
}

func (j *fileJob) run() {
	last := &Batch{File: j.name(), Outcome: Done}
	if last.Err = cmp.Or(j.err, j.readInto(last)); last.Err != nil {
		last.Outcome, last.Checkpoint = Failed, nil
	}
	if j.info != nil {
		last.Bytes = max(0, j.info.Size()-j.accounted)
	}
	j.deliver(last)
}

// deliver sends a batch that is complete.
func (j *fileJob) deliver(batch *Batch) {
	ready := make(chan struct{})
	close(ready)
	send(j.ctx, j.batches, pending{batch, ready})
}

func (j *fileJob) newSink(batch *Batch) *sink {
	return &sink{batch: batch, parser: &j.parser, options: &j.options, now: j.now}
}

func (j *fileJob) name() string {
	if j.path == Stdin {
		return "stdin"
	}
	return validText([]byte(j.path))
}

// readInto sends the file's batches, except for last, which it fills.
func (j *fileJob) readInto(last *Batch) error {
	if j.err != nil {
		return nil
	}
	if j.path == Stdin {
		j.consumed.Reader = cmp.Or[io.Reader](j.options.Stdin, os.Stdin)
		return j.readFromStart(last)
	}
	earlier := j.options.Checkpoints[j.absolute]
	if j.format != nil && j.format.name != earlier.Format {
		earlier = Checkpoint{}
	}
	if earlier.unchanged(j.info) {
		last.Outcome = Unchanged
		return nil
	}
	file, err := os.Open(j.path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	j.consumed.Reader = file
	if j.info.Mode().IsRegular() {
		j.file = file
	}
	known, err := formatNamed(earlier.Format)
	if err != nil || !earlier.continues(file) {
		return j.readFromStart(last)
	}
	if j.earlier = earlier; known.sequential {
		return j.readFromStart(last)
	}
	if j.consumed.n, err = file.Seek(earlier.Offset, io.SeekStart); err != nil {
		return err
	}
	chunks := &chunker{input: &j.consumed, framing: lineFraming{}, offset: earlier.Offset, line: earlier.Line}
	return j.readRecords(chunks, known, true, last)
}

// headBytes is how much of a file decides whether it is JSON, a table or neither.
const headBytes = 32 << 10

var headReaders = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, headBytes) }}

func (j *fileJob) readFromStart(last *Batch) error {
	content, err := decode(&j.consumed)
	if err != nil {
		return err
	}
	defer content.close()
	input := headReaders.Get().(*bufio.Reader)
	defer headReaders.Put(input)
	input.Reset(content)
	head, headErr := input.Peek(headBytes)
	start := bytes.TrimLeft(head, "\x00 \t\r\n")
	if j.format == &tableFormat || (j.format == nil && len(start) > 0 && start[0] != '{' && start[0] != '[') {
		if bytes.HasPrefix(head, parquetMagic) {
			return j.readTable(input, nil, last)
		}
		header, err := findHeader(head, j.options.Columns)
		switch {
		case err == nil:
			return j.readTable(input, &header, last)
		case headErr != nil && !errors.Is(headErr, io.EOF):
			return headErr
		case j.format != nil || j.meantAsTable() || !bytes.Contains(head, []byte(`":`)): // else JSON with a damaged start
			return j.notATable(err, last)
		}
	}
	return j.readRecords(&chunker{input: input, offset: content.offset, line: 1}, j.format, content.direct && j.file != nil, last)
}

type countingReader struct {
	io.Reader
	n int64
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.n += int64(n)
	return n, err
}
