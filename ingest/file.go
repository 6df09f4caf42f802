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

	"github.com/cachewatch/cachewatch/internal/jsonscan"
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

func (j *fileJob) readRecords(chunks *chunker, f *format, direct bool, last *Batch) error {
	var (
		sequential reader
		held       []*chunk // until the format is known
		search     recogniser
	)
	for !chunks.ended && j.ctx.Err() == nil {
		c, readErr := chunks.next()
		_, byLine := chunks.framing.(lineFraming)
		resumable := direct && byLine
		if readErr == nil {
			last.Waiting = c.takeRest(chunks, resumable)
		}
		if held = append(held, c); f == nil {
			if f = search.in(c); f == nil && !chunks.ended && !search.exhausted() {
				continue
			}
			if f = cmp.Or(f, j.fallback(held[0])); f == nil {
				if last.Waiting == 0 || search.records > 0 { // else its first record is still being written
					last.Outcome, last.Waiting = Skipped, 0
				}
				return readErr
			}
		}
		if j.file != nil {
			last.Checkpoint = j.checkpoint(f, chunks, resumable)
		}
		for _, next := range held {
			batch := &Batch{File: j.name(), Bytes: j.consumed.n - j.accounted}
			if j.accounted = j.consumed.n; next == c && resumable && !f.sequential {
				batch.Checkpoint = new(*last.Checkpoint)
				batch.Checkpoint.Size = -1
			}
			records := sequential
			if records == nil {
				records = f.newReader(j.path)
			}
			if f.sequential {
				sequential = records
			}
			j.dispatch(next, records, batch, f.sequential, next == c && chunks.ended)
		}
		if held = nil; readErr != nil {
			return readErr
		}
	}
	return j.ctx.Err()
}

// fallback reads a file that the user named and that looks like JSON as exchange lines, so that they learn what is
// wrong with it, line by line.
func (j *fileJob) fallback(first *chunk) *format {
	looksLikeJSON := first.oversize > 0
	for _, record := range first.records() {
		looksLikeJSON = record[0] == '{'
		break
	}
	if j.named && looksLikeJSON {
		return &exchangeFormat
	}
	return nil
}

func (j *fileJob) checkpoint(f *format, chunks *chunker, resumable bool) *Checkpoint {
	c := &Checkpoint{Path: j.absolute, Format: f.name, Size: j.info.Size(), ModTime: j.info.ModTime().UnixNano()}
	if resumable {
		c.Offset, c.Line, c.Digest = chunks.offset, chunks.line, digestUpTo(j.file, chunks.offset)
	}
	return c
}

// dispatch parses a chunk on a free core. For a sequential format it waits for the result.
func (j *fileJob) dispatch(c *chunk, records reader, batch *Batch, sequential, isLast bool) {
	result := pending{batch, make(chan struct{})}
	parse := func() {
		j.parse(c, records, batch, isLast || !sequential)
		c.release()
		<-j.cores
		close(result.ready)
	}
	if !send(j.ctx, j.cores, struct{}{}) {
		return
	}
	if sequential {
		parse()
	} else {
		go parse()
	}
	send(j.ctx, j.batches, result)
}

func (j *fileJob) parse(c *chunk, records reader, batch *Batch, finish bool) {
	out := j.newSink(batch)
	moveTo := func(line int64) { out.line, out.muted = line, line < j.earlier.Line }
	if c.oversize > 0 {
		moveTo(c.oversize)
		out.reject(nil, errTooLarge)
	}
	for line, record := range c.records() {
		moveTo(line)
		err := errNotAnObject
		if record[0] == '{' {
			err = records.read(record, out)
		}
		if err != nil {
			out.reject(record, err)
		}
	}
	if out.muted = false; finish {
		records.finish(out)
	}
}

var errNotAnObject = errors.New("not a JSON object")

// takeRest makes a record of what follows the last newline, unless its writer may yet finish it: then it returns its line.
func (c *chunk) takeRest(chunks *chunker, mayGrow bool) (waiting int64) {
	if len(bytes.TrimSpace(c.rest)) == 0 {
		return 0
	}
	if s := jsonscan.New(bytes.TrimLeft(c.rest, "\x00")); mayGrow && s.Peek() == '{' && s.Raw() == nil && !errors.Is(s.Err(), jsonscan.ErrTooDeep) {
		return c.restLine
	}
	c.spans = append(c.spans, span{len(c.data) - len(c.rest), len(c.data), c.restLine})
	chunks.offset += int64(len(c.rest))
	return 0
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
