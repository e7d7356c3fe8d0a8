package dialogzoo

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/filename"
	"github.com/babizoo/babizoo/internal/shape"
	"github.com/babizoo/babizoo/unified"
)

// identityKeys are the keys that the pipeline fills. Other people's records use the same words for
// values of their own, of any type, so they are set aside before a record is read.
var identityKeys = []string{"id", "dataset", "subset", "split", "source"}

// identity is what a record says about where it belongs.
type identity struct{ id, dataset, subset, split string }

// isOurs reports whether the record is one that this module wrote.
func (i identity) isOurs() bool {
	return i.dataset != "" && strings.HasPrefix(i.id, i.dataset+"/"+i.subset+"/"+i.split+"/")
}

// key is what all records of one file must agree on.
func (i identity) key() string {
	if i.isOurs() {
		return i.dataset + "/" + i.subset + "/" + i.split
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

type parser struct {
	first string // the identity key of the file's first record
	task  unified.Task
}

func (p parser) Parse(b adapters.Block, sink adapters.Sink) error {
	line := b.Lines[0]
	if line.Text[0] != '{' {
		return unified.Errorf(line.Number, "json", "%.40q is not a JSON object: if it is a title or header above the data, remove it", line.Text)
	}
	all, err := members([]byte(line.Text))
	if err != nil {
		return unified.Errorf(line.Number, "json", "%s", shape.SyntaxFault(err).Message)
	}
	own := identityOf(all)
	if own.key() != p.first && own.key() != "" && p.first != "" {
		return unified.Errorf(line.Number, "mixed-splits", "the record says that it belongs to %q, but the file's first belongs "+
			"to %q: put each split in a file of its own", own.key(), p.first)
	}

	r := sink.Record()
	given := *r
	var aside []member
	all = slices.DeleteFunc(all, func(m member) bool {
		if !slices.Contains(identityKeys, m.key) || m.key == "source" && own.isOurs() {
			return false
		}
		if string(m.value) != "null" {
			aside = append(aside, m)
		}
		return true
	})
	if err := r.UnmarshalJSON(object(all)); err != nil {
		return err
	}
	r.ID, r.Dataset, r.Subset, r.Split = given.ID, given.Dataset, given.Subset, given.Split
	if r.Source == nil {
		r.Source = given.Source
	}
	if own.isOurs() { // its id tells all four, and it has had its tasks set
		if own.id == r.ID {
			return nil
		}
		aside = []member{{"id", jsonString(own.id)}}
	}
	if said := filename.SplitName(own.split); !own.isOurs() && said != "" && said != r.Split {
		sink.Warn(line.Number, "other-split", fmt.Sprintf("the record says that it is of the split %q, but is read as %q", own.split, r.Split))
	}
	keep(r, aside)
	if !own.isOurs() && !hasTasks(r) && !assignTasks(r, p.task) {
		sink.Warn(line.Number, "no-task", "nothing in the record makes it an example of a task family; --as-task can name one")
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
