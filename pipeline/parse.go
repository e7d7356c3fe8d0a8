package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

// sink holds what a parser gives for one block, until the block has passed.
type sink struct {
	index     int // of the block within its split or resource
	record    *unified.Record
	entries   []unified.Entry
	triples   []unified.Triple
	documents []unified.Document
	warnings  []unified.Finding
}

func (s *sink) Record() *unified.Record { return s.record }
func (s *sink) Entry(text string) {
	s.entries = append(s.entries, unified.Entry{Index: s.index, Text: text})
}
func (s *sink) Triple(t unified.Triple)     { s.triples = append(s.triples, t) }
func (s *sink) Document(d unified.Document) { s.documents = append(s.documents, d) }

func (s *sink) Warn(line int, rule, message string) {
	s.warnings = append(s.warnings, unified.Finding{Line: line, Severity: unified.Warning, Rule: rule, Message: message})
}

func (s *sink) Note(f unified.Finding) {
	f.Severity = unified.Warning
	s.warnings = append(s.warnings, f)
}

// blockHandler is the difference between reading records and reading a resource.
type blockHandler struct {
	before func(s *sink, line int) // readies the sink
	// check returns the block's faults, given those that its parser found.
	check  func(b adapters.Block, faults []unified.Finding) []unified.Finding
	accept func(s *sink, at scan.Position) error
}

// parse reads the blocks of a part of a text.
func (j *job) parse(ctx context.Context, p part, r *receipt, h blockHandler) error {
	parser, err := p.adapter.NewParser(ctx, p.Match, j.openNeeds(ctx, p.source))
	if err != nil {
		return err
	}
	in, err := j.store.Open(ctx, p.text)
	if err != nil {
		return err
	}
	defer in.Close()
	rejects := rejectFile{job: j, part: p}
	defer rejects.abort()

	blocks := scan.New(io.NewSectionReader(in, p.from.Offset, p.size()), p.Match, p.from)
	s, reported := new(sink), p.from.Offset
	for blocks.Scan() {
		at := blocks.Start()
		*s = sink{index: p.firstIndex + at.Index, entries: s.entries[:0], triples: s.triples[:0], documents: s.documents[:0], warnings: s.warnings[:0]}
		h.before(s, at.Line)
		faults := h.check(j.parseBlock(parser, blocks, s))
		for _, findings := range [][]unified.Finding{faults, s.warnings} {
			for i := range findings {
				findings[i].File, findings[i].Line = p.file.Shown, cmp.Or(findings[i].Line, at.Line)
			}
		}
		findings := s.warnings
		switch {
		case faults == nil:
			err = h.accept(s, at)
		case j.validating:
			findings = append(findings, faults...)
			r.rejected++
		case j.SkipErrors:
			findings, err = faults[:1], rejects.add(ctx, faults[0], s.index, blocks.Text())
			r.rejected++
		default:
			err = &faults[0]
		}
		if err != nil {
			return err
		}
		for _, finding := range findings {
			r.findings.add(Reported{Finding: finding})
		}
		if at.Offset-reported >= batchBytes {
			j.meter.add(at.Offset-reported, 0)
			reported = at.Offset
		}
	}
	j.meter.add(p.to.Offset-reported, 0)
	if err := blocks.Err(); err != nil {
		return err
	}
	r.rejects, err = rejects.finish()
	return err
}

// parseBlock returns the scanner's block and its faults. A validation parses even a block whose lines are
// faulty, and keeps of what the parser finds there all that does not follow from those faults.
func (j *job) parseBlock(parser adapters.Parser, blocks *scan.Scanner, s *sink) (adapters.Block, []unified.Finding) {
	block, err := blocks.Block()
	faults := findingsIn(err)
	if faults != nil && (!j.validating || len(block.Lines) == 0) {
		return block, faults
	}
	if line := scan.Quoted(block); line > 0 && s.record != nil {
		s.Warn(line, "quoted-field", "a field stands in quotes, which are kept as text; if a spreadsheet added them, use the original file")
	}
	if s.record != nil && len(block.Lines) > batchTurns { // growing by steps would take several times the memory
		s.record.Dialog = make([]unified.Turn, 0, 2*len(block.Lines))
	}
	own := len(faults)
	for _, f := range findingsIn(parseSafely(parser, block, s)) {
		if !slices.ContainsFunc(faults[:own], func(cause unified.Finding) bool {
			return cause.Line == f.Line || cause.Rule == "line-id" && (f.Rule == "line-id" || f.Rule == "cut-off")
		}) {
			faults = append(faults, f)
		}
	}
	if own > 0 {
		s.warnings = s.warnings[:0]
	}
	return block, faults
}

// parseSafely keeps a parser's panic, which some input may provoke, from taking the job down without a line number.
func parseSafely(parser adapters.Parser, block adapters.Block, s *sink) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the adapter failed on this record: %v", cause)
		}
	}()
	return parser.Parse(block, s)
}

// readRecords sends the part's checked records on in batches.
func (j *job) readRecords(ctx context.Context, p part, r *receipt, send func(*batch) error) error {
	b, opened := newBatch(), p.from.Offset
	add := func(record *unified.Record, offset int64) error {
		b.records = append(b.records, *record)
		if !b.full() && offset-opened < batchBytes {
			return nil
		}
		full := b
		b, opened = newBatch(), offset
		return send(full)
	}
	inspector, err := j.newInspector(ctx, p, r)
	if err != nil {
		return err
	}
	if p.file.Corpus != nil {
		row := 0
		for record, err := range p.file.Corpus.Read(ctx, p.stored) {
			if row++; err == nil && j.validating {
				inspector.inspect(record, p.shown(), row, "", nil)
				for _, f := range findingsIn(j.checkTasks(record)) {
					f.File, f.Line = p.shown(), row
					r.findings.add(Reported{Finding: f})
				}
			}
			if err == nil {
				err = add(record, 0)
			}
			if err != nil {
				return err
			}
		}
		j.meter.add(p.size(), 0)
		return send(b)
	}

	prefix := p.key().String() + "/"
	file := strings.ToValidUTF8(path.Base(p.file.Path), "?")
	record := new(unified.Record)
	err = j.parse(ctx, p, r, blockHandler{
		before: func(s *sink, line int) {
			source := &b.sources[len(b.records)]
			*source = unified.Source{File: file, Line: line, Format: p.Format}
			*record = unified.Record{
				ID: prefix + strconv.Itoa(s.index), Dataset: p.Dataset, Subset: p.Subset, Split: p.Split, Source: source,
				Dialog: b.turns[len(b.turns):],
			}
			s.record = record
		},
		check: func(block adapters.Block, faults []unified.Finding) []unified.Finding {
			if faults == nil {
				faults = findingsIn(record.Check())
			}
			if faults == nil {
				faults = findingsIn(j.checkTasks(record))
			}
			// A record whose only faults are of single fields is whole enough for the other rules.
			if faults == nil || j.validating && !slices.ContainsFunc(faults, func(f unified.Finding) bool { return f.Path == "" || f.Rule != "schema" && f.Rule != "task" }) {
				source := ""
				if p.isJSON() && p.file.Rows == "" {
					source = block.Lines[0].Text
				}
				inspector.lines = block.Lines
				inspector.inspect(record, p.file.Shown, block.Lines[0].Number, source, faults)
			}
			return faults
		},
		accept: func(_ *sink, at scan.Position) error {
			if spare := b.turns[len(b.turns):cap(b.turns)]; &spare[0] == &record.Dialog[0] {
				b.turns = b.turns[:len(b.turns)+len(record.Dialog)]
			}
			return add(record, at.Offset)
		},
	})
	if err != nil {
		return err
	}
	return send(b)
}

// checkTasks finds what would fail in the stage of the sequences, where a record can no more be left
// out. It makes the examples a second time, so it is for the jobs that go on after an error.
func (j *job) checkTasks(r *unified.Record) error {
	if j.linearizer == nil || !j.validating && !j.SkipErrors {
		return nil
	}
	for _, err := range j.linearizer.Examples(r) {
		if err != nil {
			return err
		}
	}
	return nil
}

// about says which record a finding without a place is about.
func about(r *unified.Record, err error) error {
	if finding, ok := errors.AsType[*unified.Finding](err); ok && finding.Line == 0 {
		finding.Message += " (in the record " + r.ID + ")"
		if r.Source != nil {
			finding.File, finding.Line = r.Source.File, r.Source.Line
		}
	}
	return err
}

func (j *job) workResource(ctx context.Context, p part, r *receipt) (err error) {
	r.shard, err = j.put(ctx, p.entry(resourceKinds[p.Shape], "parquet"), func(out io.Writer) (int64, error) {
		switch {
		case p.file.Corpus != nil:
			j.meter.add(p.size(), 0)
			return p.stored.Rows, p.file.Corpus.Copy(ctx, out, p.stored)
		case p.Shape == adapters.List:
			return writeResource(ctx, j, p, r, out, func(s *sink) []unified.Entry { return s.entries })
		case p.Shape == adapters.Triples:
			return writeResource(ctx, j, p, r, out, func(s *sink) []unified.Triple { return s.triples })
		}
		return writeResource(ctx, j, p, r, out, func(s *sink) []unified.Document { return s.documents })
	})
	return err
}

func writeResource[T any](ctx context.Context, j *job, p part, r *receipt, out io.Writer, given func(*sink) []T) (int64, error) {
	return table.WriteRows(ctx, out, "parquet", func(write func(*T) error) error {
		return j.parse(ctx, p, r, blockHandler{
			before: func(*sink, int) {},
			check:  func(_ adapters.Block, faults []unified.Finding) []unified.Finding { return faults },
			accept: func(s *sink, _ scan.Position) error {
				for i := range given(s) {
					if err := write(&given(s)[i]); err != nil {
						return err
					}
				}
				return nil
			},
		})
	})
}
