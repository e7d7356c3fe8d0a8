package dialogzoo

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/internal/base/shape"
	"github.com/babizoo/babizoo/unified"
)

// identityKeys are the keys that the pipeline fills. Other people's records use the same words for
// values of their own, of any type, so they are set aside before a record is read.
var identityKeys = []string{"id", "dataset", "subset", "split", "source"}

// identity is what a record says about where it belongs.
type identity struct{ id, dataset, subset, split string }

// isOurs reports whether the record has an id of the form that this module gives: three names and a number.
func (i identity) isOurs() bool {
	number := i.id[strings.LastIndexByte(i.id, '/')+1:]
	return i.dataset != "" && number != "" && strings.Trim(number, "0123456789") == "" &&
		strings.Count(i.id, "/") == 3 && i.id[0] != '/' && !strings.Contains(i.id, "//")
}

// key is what all records of one file must agree on.
func (i identity) key() string {
	if i.isOurs() {
		return path.Dir(i.id)
	}
	return i.split
}

type member struct {
	key   string
	value json.RawMessage
}

// members returns the members of an object, or those before the error.
func members(text []byte) (all []member, err error) {
	in := jsontext.NewDecoder(bytes.NewBuffer(text))
	if _, err = in.ReadToken(); err != nil {
		return nil, err
	}
	for in.PeekKind() != '}' {
		token, err := in.ReadToken()
		if err != nil {
			return all, err
		}
		key := token.String()
		value, err := in.ReadValue()
		if err != nil {
			return all, err
		}
		end := in.InputOffset()
		all = append(all, member{key, text[end-int64(len(value)) : end]})
	}
	if len(bytes.TrimSpace(text[in.InputOffset():])) > 1 {
		err = errors.New("more text follows the object")
	}
	return all, err
}

func object(all []member) []byte {
	text := []byte{'{'}
	for i, m := range all {
		if i > 0 {
			text = append(text, ',')
		}
		text, _ = jsontext.AppendQuote(text, m.key) // the keys came from valid JSON
		text = append(append(text, ':'), m.value...)
	}
	return append(text, '}')
}

func stringOf(all []member, key string) (value string) {
	for _, m := range all {
		if m.key == key && json.Unmarshal(m.value, &value) == nil {
			break
		}
	}
	return value
}

func identityOf(all []member) identity {
	return identity{stringOf(all, "id"), stringOf(all, "dataset"), stringOf(all, "subset"), stringOf(all, "split")}
}

// peekIdentity reads as much of a file's first record as the head holds.
func peekIdentity(head []byte) identity {
	all, _ := members(head) // the head may end anywhere
	return identityOf(all)
}

// leadingIdentity returns the identity of a record that starts as this module writes it. Such a record has
// nothing to be set aside, so it need not be read twice.
func leadingIdentity(text string) (own identity, ok bool) {
	values := [...]*string{&own.id, &own.dataset, &own.subset, &own.split}
	for i, before := range [...]string{`{"id":"`, `,"dataset":"`, `,"subset":"`, `,"split":"`} {
		if text, ok = strings.CutPrefix(text, before); ok {
			*values[i], text, ok = strings.Cut(text, `"`)
		}
		if !ok || strings.Contains(*values[i], `\`) {
			return own, false
		}
	}
	return own, own.isOurs()
}

// setAside returns a record's identity, its text without the identity keys that are not ours, and those.
func setAside(line adapters.Line) (own identity, text []byte, aside []member, err error) {
	text = unsafe.Slice(unsafe.StringData(line.Text), len(line.Text)) // only read
	if own, ok := leadingIdentity(line.Text); ok {
		return own, text, nil, nil
	}
	if shape.TooDeep(text) {
		return own, nil, nil, unified.Errorf(line.Number, "limit", "JSON nests deeper than the limit of %d", shape.MaxDepth)
	}
	all, err := members(text)
	if err != nil {
		return own, nil, nil, unified.Errorf(line.Number, "json", "%s", shape.SyntaxMessage(err))
	}
	own = identityOf(all)
	all = slices.DeleteFunc(all, func(m member) bool {
		foreign := slices.Contains(identityKeys, m.key) && !own.isOurs()
		if foreign && string(m.value) != "null" {
			aside = append(aside, m)
		}
		return foreign
	})
	return own, object(all), aside, nil
}

type parser struct {
	first    string // the identity key of the file's first record
	settings adapters.Settings
}

func (p parser) Parse(b adapters.Block, sink adapters.Sink) error {
	line := b.Lines[0]
	if line.Text[0] != '{' {
		return unified.Errorf(line.Number, "json", "%.40q is not a JSON object: if it is a title or header above the data, remove it", line.Text)
	}
	own, text, aside, err := setAside(line)
	if err != nil {
		return err
	}
	r := sink.Record()
	given := *r
	var faults []error
	for _, finding := range r.Decode(text) {
		if finding.Severity == unified.Error {
			faults = append(faults, &finding)
		} else {
			sink.Note(finding)
		}
	}
	if err := errors.Join(append(faults, p.checkPlace(own, given.Split, line, sink))...); err != nil {
		return err
	}
	if r.Source == nil {
		r.Source = given.Source
	}
	if own.isOurs() && (own.id == given.ID || p.settings.Validating) {
		return nil
	}
	r.ID, r.Dataset, r.Subset, r.Split = given.ID, given.Dataset, given.Subset, given.Split
	if own.isOurs() { // its id tells all four, and it has had its tasks set
		keep(r, []member{{"id", jsonString(own.id)}})
		return nil
	}
	if i := slices.IndexFunc(aside, func(m member) bool { return m.key == "id" }); i >= 0 && p.settings.Validating {
		r.ID = r.Dataset + "/" + r.Subset + "/" + r.Split + "/" + string(aside[i].value)
	}
	keep(r, aside)
	if !hasTasks(r) && !assignTasks(r, p.settings.Task) && !p.settings.Validating {
		sink.Warn(line.Number, "no-task", "nothing in the record makes it an example of a task family; --as-task can name one")
	}
	return nil
}

// checkPlace keeps a record from being filed under a split that is not its own.
func (p parser) checkPlace(own identity, split string, line adapters.Line, sink adapters.Sink) error {
	if stated := own.dataset + "/" + own.subset + "/" + own.split; own.isOurs() && own.key() != stated {
		return &unified.Finding{
			Path: "id", Severity: unified.Error, Rule: "id",
			Message: fmt.Sprintf("is %q, but the record's dataset, subset and split are %q", own.id, stated),
		}
	}
	if own.key() != p.first && own.key() != "" && p.first != "" {
		mixed := unified.Errorf(line.Number, "mixed-splits", "the record says that it belongs to %q, but the file's first belongs "+
			"to %q: a build needs each split in a file of its own", own.key(), p.first)
		if !p.settings.Validating {
			return mixed
		}
		sink.Note(*mixed)
	} else if said := filename.SplitName(own.split); !own.isOurs() && said != "" && said != split {
		sink.Warn(line.Number, "other-split", fmt.Sprintf("the record says that it is of the split %q, but is read as %q", own.split, split))
	}
	return nil
}

func jsonString(text string) []byte {
	quoted, _ := jsontext.AppendQuote(nil, text) // the text came from valid JSON
	return quoted
}

// keep adds the record's own identity to its extra. A key that is taken there gains an underscore.
func keep(r *unified.Record, aside []member) {
	if aside == nil {
		return
	}
	extra, _ := members(r.Extra) // an object, or nil
	for _, m := range aside {
		for slices.ContainsFunc(extra, func(taken member) bool { return taken.key == m.key }) {
			m.key += "_"
		}
		extra = append(extra, m)
	}
	compact := jsontext.Value(object(extra))
	_ = compact.Compact() // its parts are valid
	r.Extra = json.RawMessage(compact)
}
