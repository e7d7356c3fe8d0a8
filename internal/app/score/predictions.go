package score

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	json "github.com/go-json-experiment/json"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/shape"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

// prediction is a row of the user's file. A string is a list of one.
type prediction struct {
	ID      string   `json:"id"`
	Replies []string `json:"replies"`
	Line    int      `json:"line"`
	Ranked  *int     `json:"ranked,omitzero"` // present if it was a list
}

func parsePrediction(line adapters.Line) (p prediction, _ error) {
	fail := func(rule, format string, args ...any) (prediction, error) {
		return p, unified.Errorf(line.Number, rule, format, args...)
	}
	var value any
	if err := json.Unmarshal([]byte(line.Text), &value); err != nil {
		return fail("json", "%s", shape.SyntaxMessage(err))
	}
	row, _ := value.(map[string]any)
	if p.ID, _ = row["id"].(string); p.ID == "" {
		return fail("prediction", `a row must be an object whose "id" is that of an example, such as "babi/en-qa1/test/0/MRC/0"`)
	}
	list, ranked := row["prediction"].([]any)
	if p.Line = line.Number; ranked {
		p.Ranked = new(0)
	} else {
		list = []any{row["prediction"]}
	}
	for _, item := range list {
		reply, ok := item.(string)
		if !ok {
			return fail("prediction", `a row needs a "prediction" that is a string, or a list of strings with the best first`)
		}
		p.Replies = append(p.Replies, reply)
	}
	return p, nil
}

// readPredictions reads a file as source files are read: packed or not, and in any of their encodings.
func (s *scorer) readPredictions(ctx context.Context, name string, stdin io.Reader, take func(*prediction) error) error {
	spool, err := os.MkdirTemp("", "babizoo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(spool)
	finder, layout := &input.Finder{Store: store.Any(), Spool: filepath.ToSlash(spool), Stdin: stdin, Workers: 1}, adapters.JSONL
	files, err := finder.Find(ctx, []string{filepath.ToSlash(name)}, func(_ *input.File, head []byte) bool {
		if first, _, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n")); bytes.HasPrefix(first, []byte("[")) || string(bytes.TrimSpace(first)) == "{" {
			layout = adapters.JSON
		}
		return true
	})
	if files = slices.DeleteFunc(files, func(f *input.File) bool { return f.Ignored != "" || f.Corpus != nil }); err != nil {
		return err
	} else if len(files) != 1 {
		return fault.Usagef("%s must be one file of JSON lines", name)
	} else if s.file = files[0].Shown; files[0].Fault != nil {
		return files[0].Fault
	}
	text, err := finder.Decode(ctx, files[0], nil)
	if err != nil {
		return err
	}
	in, err := finder.Store.Open(ctx, text)
	if err != nil {
		return err
	}
	defer in.Close()
	rows := scan.New(in, adapters.Match{Layout: layout}, scan.Position{Line: 1})
	for rows.Scan() {
		block, err := rows.Block()
		var p prediction
		if err == nil {
			p, err = parsePrediction(block.Lines[0])
		}
		if finding, ok := errors.AsType[*unified.Finding](err); ok {
			s.faults.add(finding)
		} else if err := take(&p); err != nil {
			return err
		}
	}
	return cmp.Or(rows.Err(), rows.Unclosed())
}

// faults keeps the findings of the first few faulty lines, in whatever order they are found.
type faults struct {
	first []*unified.Finding
	count int
}

func (f *faults) add(finding *unified.Finding) {
	const listed = 10
	at, _ := slices.BinarySearchFunc(f.first, finding.Line, func(known *unified.Finding, line int) int { return known.Line - line })
	f.count++
	f.first = slices.Insert(f.first, at, finding)[:min(f.count, listed)]
}

func (f *faults) err(file string) error {
	var errs []error
	for _, finding := range f.first {
		finding.File, errs = file, append(errs, finding)
	}
	if more := f.count - len(f.first); more > 0 {
		errs = append(errs, errors.New("and "+human.Count(more, "more faulty row")))
	}
	return errors.Join(errs...)
}
