// Package mixed holds the rows of a mixture, for the package that writes them and those that read them.
package mixed

import (
	"bufio"
	"context"
	"errors"
	"io"
	"iter"
	"path"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/shape"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// Kind is a mixture's kind in its manifest.
const Kind = "mixture"

// Seq is a row of the format seq.
type Seq struct {
	linearize.Example
	Source string `json:"source" shape:"nonempty"`
}

// Chat is a row of the format chat, in the form with messages.
type Chat struct {
	linearize.Chat
	Source string `json:"source" shape:"nonempty"`
}

// UnusedInChat lists the columns that a Chat leaves out.
func UnusedInChat() []string { return []string{"prompt", "completion"} }

// AsSeq returns the chat with its last message as the completion, and the others as lines of the prompt.
func (c *Chat) AsSeq() *Seq {
	var prompt strings.Builder
	last := len(c.Messages) - 1
	for _, message := range c.Messages[:last] {
		prompt.WriteString(message.Content)
		prompt.WriteByte('\n')
	}
	return &Seq{Source: c.Source, Example: linearize.Example{
		ID: c.ID, RecordID: c.RecordID, TurnIndex: c.TurnIndex, Dataset: c.Dataset, Subset: c.Subset, Split: c.Split, Task: c.Task,
		Prompt: prompt.String(), Completion: c.Messages[last].Content, Answers: c.Answers, AnswerKind: c.AnswerKind, Candidates: c.Candidates,
	}}
}

// Each gives the checked rows of one shard of the mixture at location, chats as AsSeq makes them.
func Each(ctx context.Context, c *corpus.Corpus, location string, f corpus.File, visit func(*Seq) error) error {
	if err := c.Copy(ctx, io.Discard, f); err != nil { // for its checksum
		return err
	}
	name := store.Join(location, f.Path)
	in, err := store.Any().Open(ctx, name)
	if err != nil {
		return err
	}
	defer in.Close()
	if c.Manifest.Options["format"] == "chat" {
		err = each(in, f, func(row *Chat) error {
			if len(row.Messages) < 2 {
				return unified.Errorf(0, "schema", "a chat needs two messages at least")
			}
			return visit(row.AsSeq())
		}, UnusedInChat()...)
	} else {
		err = each(in, f, visit)
	}
	if finding, ok := errors.AsType[*unified.Finding](err); ok {
		finding.File = name
	}
	return err
}

func each[T any](in io.ReaderAt, f corpus.File, visit func(*T) error, unused ...string) error {
	node, rows := shape.Of[T](), table.Read[T](in, f.Bytes, unused...)
	if path.Ext(f.Path) == ".jsonl" {
		rows = readJSONL[T](io.NewSectionReader(in, 0, f.Bytes), node)
	}
	line := 0
	for row, err := range rows {
		_, ofData := errors.AsType[*unified.Finding](err)
		if line++; err != nil && !ofData && !fault.IsIO(err) && !errors.Is(err, context.Canceled) {
			return unified.Errorf(0, "parquet", "%v", err)
		}
		if err == nil {
			err = first(shape.Check(node, row))
		}
		if err == nil {
			err = visit(row)
		}
		if finding, ok := errors.AsType[*unified.Finding](err); ok {
			finding.Line = line
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func readJSONL[T any](in io.Reader, node *shape.Node) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for lines := bufio.NewReader(in); ; {
			text, err := lines.ReadBytes('\n')
			row := new(T)
			if errors.Is(err, io.EOF) && len(text) == 0 {
				return
			} else if err == nil || errors.Is(err, io.EOF) {
				err = first(shape.Decode(node, text, row))
			}
			if !yield(row, err) || err != nil {
				return
			}
		}
	}
}

func first(faults []shape.Fault) error {
	if len(faults) == 0 {
		return nil
	}
	return &unified.Finding{Path: faults[0].Path, Severity: unified.Error, Rule: "schema", Message: faults[0].Message}
}
