package mixture

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/unified"
)

// Recipe says what goes into a mixture. The recipe schema describes each field; a zero is a key left out.
type Recipe struct {
	Seed          int64     `json:"seed"`
	Size          int64     `json:"size,omitzero"`
	Tokens        int64     `json:"tokens,omitzero"`
	Tokenizer     string    `json:"tokenizer,omitzero"`
	Format        string    `json:"format,omitzero"`
	MaxTokens     int       `json:"max_tokens,omitzero"`
	Temperature   float64   `json:"temperature,omitzero"`
	Cap           int64     `json:"cap,omitzero"`
	MaxEpochs     float64   `json:"max_epochs,omitzero"`
	Decontaminate *bool     `json:"decontaminate,omitzero"`
	Against       []Holdout `json:"against,omitempty"`
	Dedup         bool      `json:"dedup,omitzero"`
	Sources       []Source  `json:"sources"`

	origin origin
}

// Source is a selection of a corpus's examples.
type Source struct {
	Name   string         `json:"name,omitzero"`
	Corpus string         `json:"corpus"`
	Select []string       `json:"select,omitempty"`
	Splits []string       `json:"split,omitempty"`
	Tasks  []unified.Task `json:"task,omitempty"`
	Weight *float64       `json:"weight,omitzero"`
}

// Holdout is a selection of data that a mixture must not hold.
type Holdout struct {
	Corpus string   `json:"corpus,omitzero"`
	Select []string `json:"select,omitempty"`
	Splits []string `json:"split,omitempty"`

	word string // the short form: a split, or else a corpus
}

const maxRecipeBytes = 4 << 20

// Load reads a recipe from a YAML or JSON file. Its corpora are relative to that file, and the errors of
// Mix name its lines.
func Load(ctx context.Context, file string) (*Recipe, error) {
	r := &Recipe{origin: origin{file: filepath.ToSlash(file)}}
	info, err := store.Any().Stat(ctx, r.origin.file)
	if errors.Is(err, fs.ErrNotExist) || info.Folder || info.Size > maxRecipeBytes {
		return nil, fault.Usagef("%s is no recipe: name a YAML file of at most %d MiB", file, maxRecipeBytes>>20)
	}
	text, err := store.ReadFile(ctx, store.Any(), r.origin.file)
	if err != nil {
		return nil, err
	}
	value, err := r.origin.parse(text)
	if err == nil {
		err = r.origin.validate(value)
	}
	if err != nil {
		return nil, err
	}
	words := lengthen(value.(map[string]any))
	if text, err = json.Marshal(value); err == nil {
		err = json.Unmarshal(text, r)
	}
	for i, word := range words {
		r.Against[i].word = word
	}
	return r, cmp.Or(err, r.check())
}

// parse returns the plain values of a YAML text, and keeps its nodes for their lines.
func (o *origin) parse(text []byte) (value any, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var document yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, o.atLine(1, "the recipe is empty")
	} else if err != nil {
		return nil, o.syntax(err)
	}
	for {
		var next yaml.Node
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, o.syntax(err)
		} else if next.Content[0].Tag != "!!null" {
			return nil, o.atLine(next.Line, "a second YAML document starts here; a recipe is one")
		}
	}
	o.root = document.Content[0]
	if err := o.plain(o.root); err != nil {
		return nil, err
	}
	if err := o.root.Decode(&value); err != nil {
		return nil, o.syntax(err)
	}
	return value, nil
}

// plain leaves only what JSON has: keys and dates become text.
func (o *origin) plain(n *yaml.Node) error {
	if special := strings.ToLower(strings.TrimLeft(n.Value, "+-")); n.Tag == "!!float" && (special == ".inf" || special == ".nan") {
		return o.atLine(n.Line, "%s is not a finite number", n.Value)
	}
	for i, child := range n.Content {
		if child.Tag == "!!timestamp" || n.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.ScalarNode && child.Tag != "!!merge" {
			child.Tag = "!!str"
		}
		if err := o.plain(child); err != nil {
			return err
		}
	}
	return nil
}

// lengthen turns the short forms of a valid recipe into the long ones, and returns the words that stand
// for entries of against.
func lengthen(recipe map[string]any) (words []string) {
	listed := func(object map[string]any, key string) []any {
		list, isList := object[key].([]any)
		if value := object[key]; !isList && value != nil {
			list = []any{value}
			object[key] = list
		}
		return list
	}
	against := listed(recipe, "against")
	for i, entry := range against {
		word, isWord := entry.(string)
		if words = append(words, word); isWord {
			against[i] = map[string]any{}
		}
	}
	for _, entry := range slices.Concat(against, listed(recipe, "sources")) {
		for _, key := range []string{"select", "split", "task"} {
			listed(entry.(map[string]any), key)
		}
	}
	return words
}

// validate holds a recipe that a program made, or changed, to the schema.
func (r *Recipe) validate() error {
	long := *r
	long.Against = slices.Clone(r.Against)
	for i := range long.Against {
		long.Against[i].Corpus = cmp.Or(r.Against[i].Corpus, r.Against[i].word)
	}
	var value any
	text, err := json.Marshal(long)
	if err == nil {
		err = json.Unmarshal(text, &value)
	}
	if err != nil {
		return fault.Usagef("the recipe: %v", err)
	}
	return cmp.Or(r.origin.validate(value), r.check())
}

// check applies the rules between keys.
func (r *Recipe) check() error {
	weighted, sum := len(r.Sources) > 0 && r.Sources[0].Weight != nil, 0.0
	names := map[string]bool{}
	for i, s := range r.Sources {
		for _, task := range s.Tasks {
			if !slices.Contains(unified.Tasks(), task) {
				return r.origin.errorf(at("sources", i, "task"), "there is no task family %q; there are %v", task, unified.Tasks())
			}
		}
		switch {
		case names[s.name()]:
			return r.origin.errorf(at("sources", i, "name"), "an earlier source is called %q too; give each a name of its own", s.name())
		case weighted != (s.Weight != nil):
			return r.origin.errorf(at("sources", i), "give a weight to every source, or to none")
		case weighted:
			sum += *s.Weight
		}
		names[s.name()] = true
	}
	switch {
	case r.Size > 0 && r.Tokens > 0:
		return r.origin.errorf(at("tokens"), "give size or tokens, not both")
	case weighted && sum == 0:
		return r.origin.errorf(at("sources", 0, "weight"), "all weights are 0")
	case weighted && r.Temperature != 0:
		return r.origin.errorf(at("temperature"), "the shares come from the weights; remove those, or this")
	case weighted && r.Cap != 0:
		return r.origin.errorf(at("cap"), "the shares come from the weights; remove those, or this")
	}
	return nil
}

func (s *Source) name() string {
	name := cmp.Or(s.Name, strings.Join(s.Select, ","), path.Base(filepath.ToSlash(s.Corpus)))
	if s.Name == "" && len(s.Tasks) > 0 {
		name += ":" + strings.ReplaceAll(strings.Trim(fmt.Sprint(s.Tasks), "[]"), " ", ",")
	}
	return name
}

// locate returns where a corpus of the recipe is.
func (r *Recipe) locate(name string) string {
	if filepath.IsAbs(name) || store.IsURL(name) {
		return store.Join(filepath.ToSlash(name))
	}
	return store.Join(cmp.Or(r.origin.file, "recipe"), "..", filepath.ToSlash(name))
}

// portable returns a corpus's name for the output, which holds no absolute path.
func portable(name string) string {
	if filepath.IsAbs(name) || store.IsURL(name) {
		return filepath.Base(name)
	}
	return filepath.ToSlash(name)
}
