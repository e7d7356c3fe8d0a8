package zoo

import (
	"cmp"
	"io"
	"iter"
	"slices"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
)

type (
	value    = adapterkit.Value
	values   = iter.Seq2[*value, error]
	emitFunc = func(adapters.Item) error
)

// file is a file of records that is being read.
type file struct {
	adapters.Match
	adapters.Input
	locale string
	// rowText is the latest row of a CSV file, as it is written there.
	rowText string

	emit emitFunc
	// emitErr is the first error of emit, after which nothing more is emitted.
	emitErr error
}

// items returns the items of a JSON list, or the lines of JSONL.
func (f *file) items() values {
	if f.Layout != adapters.JSONL {
		return valuesAt(f.Text, "/*")
	}
	return func(yield func(*value, error) bool) {
		for line, err := range adapterkit.Lines(f.Text) {
			if !yield(adapterkit.ParseValue(line), err) {
				return
			}
		}
	}
}

func valuesAt(text io.Reader, pointer string) values {
	return func(yield func(*value, error) bool) {
		for item, err := range adapterkit.JSONItems(text, pointer) {
			if !yield(adapterkit.ParseValue(item.Chunk), err) {
				return
			}
		}
	}
}

// forEach calls read for each element of a sequence, until the sequence or emit fails.
func forEach[T any](f *file, all iter.Seq2[T, error], read func(T)) error {
	for element, err := range all {
		if err != nil {
			return err
		}
		read(element)
		if f.emitErr != nil {
			return f.emitErr
		}
	}
	return nil
}

// readEach makes one record of each item. What fill leaves unread becomes the record's extra.
func (f *file) readEach(items values, fill func(*draft, *value)) error {
	return forEach(f, items, func(item *value) {
		d := f.newDraft()
		fill(d, item)
		f.add(d, item)
	})
}

// readLines makes one record of each line of plain text.
func (f *file) readLines(fill func(*draft, adapterkit.Chunk) error) error {
	return forEach(f, adapterkit.Lines(f.Text), func(line adapterkit.Chunk) {
		d := f.newDraft()
		err := line.Err
		if err == nil {
			err = fill(d, line)
		}
		f.send(d.item(line.Line, line.Text, err))
	})
}

// readBelow calls read for each item of the list under a key of the document. The document's other members, such as a
// version, are the item's header. Those that come after the list can only be given to its last item.
func (f *file) readBelow(key string, read func(item *value, header adapterkit.Object)) error {
	var header adapterkit.Object
	var latest *value
	err := forEach(f, adapterkit.AllJSONItems(f.Text, "/"+key+"/*"), func(item adapterkit.JSONItem) {
		parsed := adapterkit.ParseValue(item.Chunk)
		if item.IsAside {
			if !f.rejects(parsed) {
				header.Add(item.Path[len(item.Path)-1], parsed.Raw())
			}
			return
		}
		if latest != nil {
			read(latest, header)
		}
		latest = parsed
	})
	if latest != nil {
		read(latest, header)
	}
	return cmp.Or(f.emitErr, err)
}

// add emits the record of an item, or its fault. The extra gets what is unread of the item, and then the further
// members, such as what is unread of the values around it.
func (f *file) add(d *draft, item *value, further ...adapterkit.Object) {
	if item.Err() != nil {
		f.send(d.item(item.Line(), cmp.Or(f.rowText, string(item.Raw())), item.Err()))
		return
	}

	extra := item.Rest()
	for _, member := range slices.Concat(further...) {
		extra.Add(member.Key, member.Value)
	}
	d.Extra = extra.Extra()
	f.send(d.item(item.Line(), "", nil))
}

// rejects reports whether a value that holds several records has a fault outside of them, and emits that fault.
func (f *file) rejects(outer *value) bool {
	if outer.Err() == nil {
		return false
	}
	f.add(f.newDraft(), outer)
	return true
}

func (f *file) send(item adapters.Item) {
	if f.emitErr == nil {
		f.emitErr = f.emit(item)
	}
}
