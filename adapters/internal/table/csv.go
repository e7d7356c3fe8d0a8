package table

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/rawjson"
	"github.com/babizoo/babizoo/unified"
)

// csvTable gives the cells of a CSV file to their fields.
type csvTable struct {
	// header is the first row if the table isHeaderless.
	header
	isHeaderless bool
	// names has the name of each column, which is "" if it has none.
	names []string
	// indices has the column of each field, or -1.
	indices [fieldCount]int
	// extraKeys has each column's key in the extra, or "" if a field has the column.
	extraKeys []string
	// width is the number of cells up to the last column that has a name or a field.
	width int
}

// openCSV sets the file's columns, and returns its rows of data.
func (f *file) openCSV() (iter.Seq2[row, error], error) {
	t, err := f.newCSVTable()
	if err != nil {
		return nil, err
	}
	return func(yield func(row, error) bool) {
		for cells, err := range adapterkit.CSVRows(f.text, t.delimiter) {
			if err != nil {
				yield(row{}, err)
				return
			}

			isData, warnings := t.classify(cells)
			if isData && !yield(t.newRow(cells), nil) {
				return
			}
			if warnings == nil {
				continue
			}
			if err := f.emit(adapters.Item{Line: cells.Line, Warnings: warnings}); err != nil {
				yield(row{}, err)
				return
			}
		}
	}, nil
}

func (f *file) newCSVTable() (*csvTable, error) {
	t := &csvTable{isHeaderless: f.highestNumber > 0}
	if t.isHeaderless {
		var err error
		t.header, err = f.firstOfHeaderless(f.head)
		if err != nil {
			return nil, err
		}
		t.names = make([]string, len(t.Cells))
		return t, t.findColumns(f.columns)
	}

	var isFound bool
	t.header, isFound = f.findHeader(f.head)
	if !isFound {
		t.header = f.likeliestHeader(f.head)
	}
	if t.Err != nil {
		return nil, t.Err
	}
	if err := f.useHeader(t.Cells, t.Line); err != nil {
		return nil, err
	}
	t.names = t.Cells
	return t, t.findColumns(f.columns)
}

func (t *csvTable) findColumns(c columns) error {
	isTaken := make([]bool, len(t.names))
	for f, wanted := range c {
		t.indices[f] = -1
		for i, name := range t.names {
			if t.isHeaderless {
				name = strconv.Itoa(i + 1)
			}
			if wanted == "" || !sameName(name, wanted) {
				continue
			}
			if t.indices[f] >= 0 {
				return twiceError(t.Line, name)
			}
			t.indices[f] = i
			isTaken[i] = true
		}
	}

	t.extraKeys = make([]string, len(t.names))
	isUsed := map[string]bool{}
	for i, name := range t.names {
		if name != "" || isTaken[i] {
			t.width = i + 1
		}
		if isTaken[i] {
			continue
		}
		number := strconv.Itoa(i + 1)
		key := cmp.Or(name, number)
		for isUsed[key] {
			key += "_" + number
		}
		isUsed[key] = true
		t.extraKeys[i] = key
	}
	return nil
}

// classify reports whether a row is one of data. For another, it may return a warning.
func (t *csvTable) classify(r adapterkit.Row) (isData bool, warnings []unified.Finding) {
	switch {
	case t.isHeaderless:
		return true, nil
	case r.Line < t.Line:
		return false, []unified.Finding{
			unified.Warningf(r.Line, "title", "%.60q stands above the header, and is not read", r.Text),
		}
	case r.Line == t.Line:
		return false, nil
	case len(r.Cells) >= t.width && slices.EqualFunc(r.Cells[:t.width], t.names[:t.width], isSameHeading):
		return false, []unified.Finding{
			unified.Warningf(r.Line, "title", "the row repeats the header, and is not read"),
		}
	}
	return true, nil
}

// isSameHeading allows for the byte order mark of a file that was appended to another.
func isSameHeading(cell, name string) bool {
	return sameName(cell, name) || sameName(cell, "\ufeff"+name) || sameName(cell, "\ufeff\""+name+`"`)
}

func (t *csvTable) newRow(source adapterkit.Row) row {
	r := row{Chunk: source.Chunk}
	cell := func(i int) string {
		if i < 0 || i >= len(source.Cells) {
			return ""
		}
		return source.Cells[i]
	}

	for f, i := range t.indices {
		r.cells[f] = cell(i)
	}
	for i, key := range t.extraKeys {
		if key != "" && (t.names[i] != "" || cell(i) != "") {
			r.others = append(r.others, adapterkit.Member{Key: key, Value: rawjson.Quote(cell(i))})
		}
	}

	surplus := source.Cells[min(len(t.names), len(source.Cells)):]
	switch {
	case r.Err != nil:
	case slices.ContainsFunc(surplus, func(cell string) bool { return cell != "" }):
		r.Err = unified.Errorf(r.Line, "fields", "the row has %d cells, and the table %d columns: "+
			"put a cell that holds %q in quotes", len(source.Cells), len(t.names), t.delimiter)
	case len(source.Cells) < t.width:
		r.warnings = append(r.warnings, unified.Warningf(r.Line, "short-row",
			"the row has cells for %d of the table's %d columns: the last are read as empty",
			len(source.Cells), t.width))
	}
	return r
}
