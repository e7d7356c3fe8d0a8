package plan

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

// trial is what an adapter makes of the start of a file that it has not been given. Messages rest on it, so that they
// name a true cause, and suggest only a --dataset that works.
type trial struct {
	claim
	// misfit is the first error, or else the first warning, or nil.
	misfit *unified.Finding
	// goodUntil is the line on which the first faulty record starts.
	goodUntil int
	// hasFailed says that there was an error, and hasExamples that some record was an example of a task.
	hasFailed, hasExamples bool
}

// fits reports whether the adapter has read the start of the file without complaint, and made something of it.
func (t trial) fits() bool { return t.misfit == nil && t.hasExamples }

// tryHead reads a file's head as a claim says. Unless that is all of the file, a fault at its end does not count.
func tryHead(ctx context.Context, c claim, file *inputFile, head input.Head) (t trial) {
	t.claim = c
	c.Dataset = cmp.Or(c.Dataset, c.name)
	c.Format = cmp.Or(c.Format, c.name)
	c.Split = cmp.Or(c.Split, file.splits().Best())
	defer func() {
		if recover() != nil { // nobody has asked for this adapter, so it must not end the job
			t = trial{claim: t.claim, hasFailed: true}
		}
	}()

	// The encoding is a matter of its own: --encoding mends it whatever the format.
	text := bytes.ToValidUTF8(head.Text, []byte("?"))
	sink := &trialSink{trial: &t}
	var err error
	if reader, ok := c.adapter.(adapters.RecordReader); ok {
		in := adapters.Input{Path: file.Path, Text: bytes.NewReader(text), SideFiles: noSideFiles{}}
		err = reader.ReadRecords(ctx, c.Match, in, sink.add)
	} else {
		err = sink.parse(ctx, c, text)
	}

	if errors.Is(err, errTrialIsOver) {
		return t
	}
	// Where nothing could be read before it, even a fault at the head's end says more than none.
	hasOnlyAFault := sink.items <= 1 && !t.hasExamples
	if head.IsWhole || hasOnlyAFault {
		sink.settle()
		sink.fail(err)
	}
	return t
}

var errTrialIsOver = errors.New("the trial has seen enough")

// trialSink takes the records of a trial. It holds each back until the next has come, since the last may be cut off.
type trialSink struct {
	trial *trial
	items int
	last  adapters.Item
	// current is the block that a parser is reading.
	current adapters.Item
}

func (s *trialSink) parse(ctx context.Context, c claim, head []byte) error {
	parser, err := c.adapter.NewParser(ctx, c.Match, nil)
	if err != nil {
		return err
	}

	scanner := scan.New(bytes.NewReader(head), c.Match, scan.Position{Line: 1})
	for scanner.Scan() {
		s.current = adapters.Item{Line: scanner.Start().Line, Record: new(unified.Record)}
		block, err := scanner.Block()
		if err == nil {
			err = parser.Parse(block, s)
		}
		s.current.Err = err
		if err := s.add(s.current); err != nil {
			return err
		}
	}
	return scanner.Err()
}

func (s *trialSink) add(item adapters.Item) error {
	s.settle()
	s.items++
	if s.trial.hasFailed {
		return errTrialIsOver
	}

	if item.Err == nil && item.Record != nil {
		s.trial.hasExamples = s.trial.hasExamples || isExample(item.Record)
	}
	s.last = item
	return nil
}

// settle counts the findings of the item that was held back.
func (s *trialSink) settle() {
	s.fail(s.last.Err)
	if s.trial.misfit == nil && len(s.last.Warnings) > 0 {
		s.trial.misfit = &s.last.Warnings[0]
	}
	if misfit := s.trial.misfit; misfit != nil {
		misfit.Line = cmp.Or(misfit.Line, s.last.Line)
	}
	s.last = adapters.Item{}
}

func (s *trialSink) fail(err error) {
	if err == nil || s.trial.hasFailed {
		return
	}
	s.trial.hasFailed = true
	s.trial.goodUntil = s.last.Line
	s.trial.misfit = &findings.All(err)[0]
}

func isExample(record *unified.Record) bool {
	for i := range record.Dialog {
		if len(record.Dialog[i].Tasks) > 0 {
			return true
		}
	}
	return len(record.Tasks) > 0
}

// The methods of adapters.Sink.

func (s *trialSink) Record() *unified.Record   { return s.current.Record }
func (s *trialSink) Entry(string)              {}
func (s *trialSink) Triple(unified.Triple)     {}
func (s *trialSink) Document(unified.Document) {}

func (s *trialSink) Note(f unified.Finding) { s.current.Warnings = append(s.current.Warnings, f) }

func (s *trialSink) Warn(line int, rule, message string) {
	s.Note(unified.Finding{Line: line, Rule: rule, Message: message})
}

// noSideFiles is a folder without files.
type noSideFiles struct{}

func (noSideFiles) Open(name string) (fs.File, error) {
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}
