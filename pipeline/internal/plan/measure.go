package plan

import (
	"context"
	"io"

	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

// measureTexts reads each input file once, for its checksum and the places to cut it.
func (p *planner) measureTexts(ctx context.Context) error {
	texts := p.where(func(s *draft) bool { return !s.IsStored() && !s.IsSpooled })
	faults, err := parallel.Map(ctx, p.options.Workers, texts, p.measureOrFault)
	if err != nil {
		return err
	}

	for i, source := range texts {
		switch {
		case faults[i] != nil:
			p.fail(source, faults[i])
		case len(source.Cuts) == 1: // its end alone
			p.dropEmpty(source)
		}
	}
	return nil
}

func (p *planner) dropEmpty(source *draft) {
	what := "the file"
	if source.member != nil {
		what = "its list"
	}
	p.warn(source.input, "empty-file", "%s is empty, so %s is not in the corpus", what, source.Target())
	source.isEmpty = true
	p.drop(source, "empty")
}

// measureOrFault returns a fault of the data as a result, so that the other files are still measured.
func (p *planner) measureOrFault(ctx context.Context, source *draft) (*unified.Finding, error) {
	if source.input.Fault != nil {
		return source.input.Fault, nil
	}
	err := p.measure(ctx, source)
	if finding := findings.As(err); finding != nil {
		return finding, nil
	}
	return nil, err
}

// measure fills in a source's File and Cuts.
func (p *planner) measure(ctx context.Context, source *draft) error {
	file := &source.File
	info, err := p.finder.Store.Stat(ctx, file.Location)
	if err != nil {
		return err
	}
	file.Stamp = info.Stamp
	file.Text, err = p.finder.Decode(ctx, source.input.File, p.fallback)
	if err != nil {
		return err
	}

	raw, err := p.finder.Store.Open(ctx, file.Location)
	if err != nil {
		return err
	}
	defer raw.Close()

	// The checksum is of the bytes before decoding. Most files need none, and one pass serves both.
	checksum := publish.NewChecksum()
	if file.Text == file.Location {
		source.Cuts, err = p.cut(source, io.TeeReader(raw, checksum))
	} else {
		source.Cuts, err = p.cutDecoded(ctx, source)
	}
	if err != nil {
		return err
	}
	if _, err := io.Copy(checksum, raw); err != nil { // whatever the cutting has not read
		return err
	}

	file.Bytes = checksum.Bytes
	file.SHA256 = checksum.Hex()
	source.verify()
	return nil
}

// identify returns a file with its stamp, its size and its checksum.
func (p *planner) identify(ctx context.Context, file File) (File, error) {
	info, err := p.finder.Store.Stat(ctx, file.Location)
	if err != nil {
		return File{}, err
	}
	checksum := publish.NewChecksum()
	if err := store.CopyTo(ctx, p.finder.Store, checksum, file.Location); err != nil {
		return File{}, err
	}
	file.Stamp = info.Stamp
	file.Bytes = checksum.Bytes
	file.SHA256 = checksum.Hex()
	return file, nil
}

func (p *planner) cutDecoded(ctx context.Context, source *draft) ([]scan.Position, error) {
	text, err := p.finder.Store.Open(ctx, source.File.Text)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	return p.cut(source, text)
}

// cut returns the Cuts of a source, from a reader that stands at the start of its file.
func (p *planner) cut(source *draft, text io.Reader) ([]scan.Position, error) {
	member := source.member
	if member == nil {
		return scan.Cut(text, source.Match, p.options.PartBytes)
	}

	if _, err := io.CopyN(io.Discard, text, member.Start.Offset); err != nil {
		return nil, err
	}
	list := io.LimitReader(text, member.End-member.Start.Offset)
	return scan.CutFrom(list, source.Match, p.options.PartBytes, member.Start)
}
