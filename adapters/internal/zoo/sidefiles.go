package zoo

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

// readSide calls read for each item at a pointer in a side file. The first fault ends the reading, and blames
// that file.
func (f *file) readSide(name, pointer string, read func(path []string, item *value)) error {
	side, err := f.SideFiles.Open(name)
	if err != nil {
		return err
	}
	defer side.Close()

	for item, err := range adapterkit.JSONItems(side, pointer) {
		if err != nil {
			return blame(name, err)
		}
		parsed := adapterkit.ParseValue(item.Chunk)
		read(item.Path, parsed)
		if parsed.Err() != nil {
			return blame(name, parsed.Err())
		}
	}
	return nil
}

// blame puts the name of a side file into an error, if that is a finding.
func blame(name string, err error) error {
	if finding, ok := errors.AsType[*unified.Finding](err); ok {
		finding.File = name
	}
	return err
}

// labelFile is a side file that has a line of labels for each record. A label is a number.
type labelFile struct {
	name  string
	side  fs.File
	pull  func() (adapterkit.Chunk, error, bool)
	stop  func()
	taken int
	// line is that of the latest labels.
	line int
	// fault is what has ended the file early.
	fault error
}

// openLabels opens a labelFile. The caller must close it.
func (f *file) openLabels(name string) (*labelFile, error) {
	side, err := f.SideFiles.Open(name)
	if err != nil {
		return nil, err
	}
	labels := &labelFile{name: name, side: side}
	labels.pull, labels.stop = iter.Pull2(adapterkit.Lines(side))
	return labels, nil
}

func (l *labelFile) close() {
	l.stop()
	l.side.Close()
}

// next returns the labels of the next record, as their meanings. It must be called for a faulty record too. Past the
// end of the file it returns none, and finish reports that.
func (l *labelFile) next(meanings map[string]string) ([]string, error) {
	line, err, ok := l.pull()
	if !ok {
		err = unified.Errorf(max(l.line, 1), "label-count",
			"the file ends after %d lines of labels, but there are more records; is it cut off?", l.taken)
	}
	if err != nil {
		l.fault = cmp.Or(l.fault, blame(l.name, err))
		return nil, nil
	}
	l.taken++
	l.line = line.Line

	var labels []string
	for number := range strings.FieldsSeq(line.Text) {
		meaning, isKnown := meanings[number]
		if !isKnown {
			return nil, l.errorf("the label %.20q is none of %v", number, slices.Sorted(maps.Keys(meanings)))
		}
		labels = append(labels, meaning)
	}
	return labels, nil
}

// errorf returns a finding about the latest labels.
func (l *labelFile) errorf(format string, args ...any) error {
	return blame(l.name, unified.Errorf(l.line, "fields", format, args...))
}

// finish checks that the file had exactly one line for each record. If not, any label may be another record's.
func (l *labelFile) finish() error {
	if l.fault != nil {
		return l.fault
	}
	line, err, hasMore := l.pull()
	if hasMore && err == nil {
		err = unified.Errorf(line.Line, "label-count",
			"the file has more lines of labels than the %d records; is their file cut off?", l.taken)
	}
	return blame(l.name, err)
}
