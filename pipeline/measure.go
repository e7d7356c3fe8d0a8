package pipeline

import (
	"context"
	"errors"
	"io"

	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

// measure reads each text once, for its checksum and the places to cut it.
func (j *job) measure(ctx context.Context, p *plan, finder *input.Finder) error {
	texts := p.where(func(s *source) bool { return s.file.Corpus == nil })
	faults, err := parallel.Map(ctx, j.Workers, texts, func(ctx context.Context, s *source) (*unified.Finding, error) {
		if s.file.Fault != nil {
			return s.file.Fault, nil
		}
		err := j.measureText(ctx, s, finder)
		if finding, ok := errors.AsType[*unified.Finding](err); ok {
			return finding, nil
		}
		return nil, err
	})
	if err != nil {
		return err
	}
	for i, s := range texts {
		if faults[i] != nil {
			p.fail(s, faults[i])
		} else if len(s.cuts) == 1 {
			what := "the file"
			if s.member != nil {
				what = "its list"
			}
			p.warn(s.file, "empty-file", "%s is empty, so %s is not in the corpus", what, s.target())
			p.drop(s, "empty")
		}
	}
	return nil
}

func (j *job) measureText(ctx context.Context, s *source, finder *input.Finder) error {
	fallback, err := input.Encoding(j.Encoding)
	if err != nil {
		return err
	}
	info, err := j.store.Stat(ctx, s.file.Location)
	if err != nil {
		return err
	}
	s.stamp = info.Stamp
	if s.text, err = finder.Decode(ctx, s.file, fallback); err != nil {
		return err
	}
	raw, err := j.store.Open(ctx, s.file.Location)
	if err != nil {
		return err
	}
	defer raw.Close()
	sum := publish.NewChecksum()
	text := io.TeeReader(raw, sum)
	if s.text != s.file.Location {
		if _, err := io.Copy(sum, raw); err != nil {
			return err
		}
		decoded, err := j.store.Open(ctx, s.text)
		if err != nil {
			return err
		}
		defer decoded.Close()
		text = decoded
	}
	s.cuts, err = j.cut(s, text)
	s.bytes, s.sha256 = sum.Bytes, sum.Hex()
	return err
}

// cut reads all of the text, for its checksum, even where the source is only a member of it.
func (j *job) cut(s *source, text io.Reader) ([]scan.Position, error) {
	m := s.member
	if m == nil {
		return scan.Cut(text, s.Match, j.PartBytes)
	}
	if _, err := io.CopyN(io.Discard, text, m.Start.Offset); err != nil {
		return nil, err
	}
	cuts, err := scan.CutFrom(io.LimitReader(text, m.End-m.Start.Offset), s.Match, j.PartBytes, m.Start)
	if err == nil {
		_, err = io.Copy(io.Discard, text)
	}
	return cuts, err
}
