package plan

import (
	"context"
	"errors"
	"io"
	"path"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/unified"
)

// This file runs the adapters that are RecordReaders. Their records go into a spool for each split, and from then on
// that is cut into parts and read as any file is.

// reader returns the RecordReader that reads the source's file, or nil.
func (d *draft) reader() adapters.RecordReader {
	if !d.HoldsRecords() {
		return nil
	}
	reader, _ := d.adapter.(adapters.RecordReader)
	return reader
}

// reading is one call of ReadRecords.
type reading struct {
	planner *planner
	whole   *draft
	// sideFiles are those of the adapter, and opened those that it has opened.
	sideFiles []*draft
	opened    []*draft

	spools   []*spool
	warnings []unified.Finding
	// line is that of the latest item.
	line int
	// fault is what has made the file unreadable, or nil.
	fault *unified.Finding
}

// spoolRecords replaces the source of each file that a RecordReader reads by a source for each split in that file.
func (p *planner) spoolRecords(ctx context.Context) error {
	sideFiles := map[string][]*draft{}
	for _, side := range p.where(func(s *draft) bool { return s.Shape == adapters.SideFile }) {
		sideFiles[side.AdapterName] = append(sideFiles[side.AdapterName], side)
	}

	var readings []*reading
	for _, whole := range p.where(func(s *draft) bool { return s.reader() != nil && s.input.Fault == nil }) {
		if selection.Filter(p.options.Selection).MayTakeDataset(whole.Dataset) {
			readings = append(readings, &reading{planner: p, whole: whole, sideFiles: sideFiles[whole.AdapterName]})
		}
	}
	run := func(ctx context.Context, r *reading) error { return r.run(ctx) }
	if err := parallel.Each(ctx, p.options.Workers, readings, run); err != nil {
		return err
	}

	isOpened := map[*inputFile]bool{}
	for _, r := range readings {
		p.addSpools(r)
		for _, side := range r.opened {
			isOpened[side.input] = true
		}
	}
	for _, side := range p.where(func(s *draft) bool { return s.Shape == adapters.SideFile }) {
		if isOpened[side.input] {
			side.dropped = true
		} else {
			p.drop(side, "a side file of "+side.AdapterName+", which no file of records has needed")
		}
	}
	return nil
}

// addSpools adds the sources of a reading that has ended.
func (p *planner) addSpools(r *reading) {
	whole := r.whole
	if r.fault != nil {
		whole.input.Fault = r.fault // it is reported later, unless the file is not selected
		return
	}
	p.findings = append(p.findings, r.warnings...)
	if len(r.spools) == 0 {
		p.dropEmpty(whole)
		return
	}

	whole.dropped = true
	for _, s := range r.spools {
		source := *whole
		source.dropped = false
		source.Subset = s.subset
		source.Split = s.split
		source.hasSeveralSplits = len(r.spools) > 1
		if s.subset != whole.Subset {
			source.subsetParent = ""
		}
		source.Layout = adapters.JSONL
		source.IsSpooled = true
		source.File.Text = s.location
		source.Cuts = s.cuts
		p.add(&source)
	}
}

// run reads the file. It returns only the errors that are not the file's fault.
func (r *reading) run(ctx context.Context) error {
	defer func() {
		for _, s := range r.spools {
			s.file.Abort()
		}
	}()

	err := r.readFile(ctx)
	if errors.Is(err, fault.ErrUsage) && r.whole.hasTaskEntry() {
		r.fault = r.whole.input.entry.Errorf("task", "%v", err)
		return nil
	}
	r.fault, err = r.whole.faultOf(err)
	if r.fault != nil {
		r.locate(r.fault)
	}
	return err
}

func (r *reading) readFile(ctx context.Context) error {
	var err error
	r.whole.File, err = r.planner.identify(ctx, r.whole.File)
	if err != nil {
		return err
	}
	r.whole.verify()

	text, err := r.openText(ctx, r.whole)
	if err != nil {
		return err
	}
	defer text.Close()

	in := adapters.Input{Path: r.whole.File.Path, Text: text, SideFiles: sideFS{ctx: ctx, reading: r}}
	if err := r.callReader(ctx, in); err != nil {
		return err
	}
	for _, s := range r.spools {
		if err := s.close(); err != nil {
			return err
		}
	}
	return nil
}

func (r *reading) openText(ctx context.Context, source *draft) (io.ReadCloser, error) {
	location, err := r.planner.finder.Decode(ctx, source.input.File, r.planner.fallback)
	if err != nil {
		return nil, err
	}
	return r.planner.finder.OpenText(ctx, location)
}

// callReader does not rely on the adapter to return the error of emit, since records would be lost if it did not.
func (r *reading) callReader(ctx context.Context, in adapters.Input) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = r.whole.PanicError(r.line, value)
		}
	}()

	var emitErr error
	err = r.whole.reader().ReadRecords(ctx, r.whole.Match, in, func(item adapters.Item) error {
		if emitErr == nil {
			emitErr = r.emit(ctx, item)
		}
		return emitErr
	})
	if emitErr != nil {
		return emitErr
	}
	return err
}

// locate turns the base name of a side file in a finding into the name that the user knows it by. Any other finding
// gets the file that is being read.
func (r *reading) locate(finding *unified.Finding) {
	for _, side := range r.opened {
		if finding.File == path.Base(side.File.Path) || finding.File == side.File.Shown {
			finding.File = side.File.Shown
			return
		}
	}
	finding.File = r.whole.File.Shown
}
