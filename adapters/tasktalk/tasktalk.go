// Package tasktalk reads the conversation logs of the game Task & Talk, in which a questioner finds out two
// attributes of an object that only the answerer sees.
package tasktalk

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"path"
	"regexp"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/shape"
	"github.com/babizoo/babizoo/internal/data/episode"
	"github.com/babizoo/babizoo/unified"
)

// New returns the adapter of the dataset "task_talk".
func New() adapters.Adapter { return adapter{} }

type adapter struct{}

func (adapter) Describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        episode.Dataset,
		Description: "Task & Talk: logs of a questioner and an answerer who trade symbols about an object",
		License:     "that of the files given",
		Citation:    episode.Citation,
		Subsets:     "the file's name without its split, or --subset",
	}
}

var (
	splitsStart = regexp.MustCompile(`\A\s*\{\s*"[^"]*"\s*:\s*\[\s*[{\]]`)
	listStart   = regexp.MustCompile(`\A\s*[\[{]`)
	entryKey    = regexp.MustCompile(`"(image|task|gt|pred|chat)"\s*:\s*\[\s*"`)
)

// Recognize takes an object of splits, and a plain list as the game's first code writes for each split.
func (adapter) Recognize(file string, head []byte) (adapters.Match, bool) {
	m := adapters.Match{Layout: adapters.JSON, Certainty: adapters.OnRequest}
	if !listStart.Match(head) {
		return m, strings.EqualFold(path.Ext(file), ".json")
	}
	if splitsStart.Match(head) {
		m.Layout = adapters.JSONSplits
	}
	keys := map[string]bool{}
	for _, key := range entryKey.FindAllSubmatch(head, 16) {
		keys[string(key[1])] = true
	}
	// The records that come of a log have these keys too, in their extra.
	if len(keys) >= 4 && !strings.Contains(string(head), `"utterance"`) {
		m.Certainty = adapters.ByContent
	}
	return m, true
}

func (adapter) NewParser(context.Context, adapters.Match, adapters.Resources) (adapters.Parser, error) {
	return adapters.ParserFunc(readEntry), nil
}

var entryShape = shape.Of[episode.Talk]()

func readEntry(b adapters.Block, sink adapters.Sink) error {
	var talk episode.Talk
	var errs []error
	fail := func(rule, field, message string) {
		errs = append(errs, &unified.Finding{Line: b.Lines[0].Number, Path: field, Severity: unified.Error, Rule: rule, Message: message})
	}
	for _, f := range shape.Decode(entryShape, []byte(b.Lines[0].Text), &talk) {
		switch f.Kind {
		case shape.UnknownKey, shape.MisspeltKey:
			sink.Note(unified.Finding{Path: f.Path, Rule: "unknown-key", Message: f.Message})
		case shape.Syntax:
			fail("json", f.Path, f.Message)
		default:
			fail("fields", f.Path, f.Message)
		}
	}
	if errs != nil {
		return errors.Join(errs...)
	}
	for _, f := range shape.Check(entryShape, &talk) {
		fail("fields", f.Path, f.Message)
	}
	if len(talk.Chat) == 0 || len(talk.Chat)%2 != 0 {
		fail("fields", "chat", fmt.Sprintf("has %d symbols, but needs one or more rounds of a question and an answer", len(talk.Chat)))
	}
	if len(talk.Truth) != len(talk.Task) || len(talk.Guess) != len(talk.Task) {
		fail("fields", "task", fmt.Sprintf("has %d attributes, but gt has %d values and pred %d", len(talk.Task), len(talk.Truth), len(talk.Guess)))
	}
	if errs != nil {
		return errors.Join(errs...)
	}
	return talk.Fill(sink.Record())
}

// WriteSource writes a log of one split.
func (adapter) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	before := ""
	for r := range records {
		entry := map[string]any{}
		decoder := json.NewDecoder(bytes.NewReader(r.Extra))
		if decoder.UseNumber(); decoder.Decode(&entry) != nil || len(r.Dialog) < 2 {
			return unified.Errorf(0, "fields", "%s is not an episode of Task & Talk", r.ID)
		}
		var chat []string
		for _, turn := range r.Dialog[:len(r.Dialog)-2] { // the guess and the verdict follow
			chat = append(chat, turn.Utterance)
		}
		if entry["chat"] = chat; before == "" {
			before = fmt.Sprintf("{%q: [", strings.Replace(r.Split, "validation", "val", 1))
		}
		text, err := json.Marshal(entry)
		if err == nil {
			_, err = fmt.Fprintf(out, "%s%s", before, text)
		}
		if before = ","; err != nil {
			return err
		}
	}
	_, err := io.WriteString(out, "]}\n")
	return err
}
