package show

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/jsonio"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/tokenizer"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/tokenized"
)

// tokenRow is the Item of a row that tokenize wrote.
type tokenRow struct {
	*tokenized.Row
	settings  tokenized.Settings
	tokenizer *tokenizer.Tokenizer
}

func tokenItems(
	ctx context.Context, c *corpus.Corpus, location string, s corpus.Selection, id string,
) (iter.Seq2[Item, error], error) {
	if len(s.Patterns) > 0 {
		return nil, fault.Usagef("rows of tokens have no dataset to --select by; --id takes the start of an id")
	}
	folder, err := tokenized.Open(c, location)
	if err != nil {
		return nil, err
	}
	shards, err := selectShards(folder.Shards(), selection.Filter(s))
	if err != nil {
		return nil, err
	}
	t, err := readTokenizer(ctx, c, location)
	if err != nil {
		return nil, err
	}

	isNamed := func(example string) bool { return isAtOrBelow(example, id) }
	return func(yield func(Item, error) bool) {
		hasStarted := id == ""
		for _, shard := range shards {
			for row, err := range folder.Rows(ctx, shard) {
				if err != nil {
					yield(nil, err)
					return
				}
				hasStarted = hasStarted || slices.ContainsFunc(row.IDs, isNamed)
				if hasStarted && !yield(tokenRow{Row: row, settings: folder.Settings, tokenizer: t}, nil) {
					return
				}
			}
		}
		if !hasStarted {
			yield(nil, fault.Usagef("there is no row %q", id))
		}
	}, nil
}

// readTokenizer parses the folder's own copy.
func readTokenizer(ctx context.Context, c *corpus.Corpus, location string) (*tokenizer.Tokenizer, error) {
	files := c.Manifest.Files
	i := slices.IndexFunc(files, func(f corpus.File) bool { return f.Kind == layout.FileTokenizer })
	if i < 0 {
		return nil, findings.InFile(store.Join(location, layout.Manifest), "manifest", "no tokenizer is listed")
	}
	var text bytes.Buffer
	if err := c.Copy(ctx, &text, files[i]); err != nil {
		return nil, err
	}
	t, err := tokenizer.Parse(text.Bytes(), tokenizer.Extras{})
	if err != nil {
		return nil, findings.InFile(store.Join(location, files[i].Path), "tokens", "%v", err)
	}
	return t, nil
}

// Words returns the number of tokens.
func (r tokenRow) Words() int { return len(r.InputIDs) }

func (r tokenRow) WriteJSON(out io.Writer) error {
	if r.settings.Pack > 0 {
		return jsonio.NewEncoder(out).Encode(r.Row)
	}
	return jsonio.NewEncoder(out).Encode(r.AsExample())
}

// WriteText writes each example of the row, with "=>" before the tokens that take loss.
func (r tokenRow) WriteText(out io.Writer) error {
	var text strings.Builder
	if r.settings.Pack > 0 {
		fmt.Fprintf(&text, "A row of %s, with %s of %s\n",
			human.Count(len(r.IDs), "example"), human.Number(len(r.InputIDs)), human.Count(r.settings.Pack, "token"))
	}

	start := 0
	for i, length := range r.Lengths {
		ids := r.InputIDs[start : start+length]
		var labels []int
		if r.settings.IsSeq2Seq {
			ids = slices.Concat(ids, r.Labels)
			labels = slices.Concat(slices.Repeat([]int{tokenized.NoLoss}, length), r.Labels)
		} else {
			labels = r.Labels[start : start+length]
		}
		fmt.Fprintf(&text, "%s  (%s, %s with loss)\n",
			r.IDs[i], human.Count(len(ids), "token"), human.Number(tokenized.CountLoss(labels)))
		r.writeRuns(&text, ids, labels)
		start += length
	}
	_, err := io.WriteString(out, human.Escape(text.String()))
	return err
}

// writeRuns starts a line wherever the loss begins or ends. So the line breaks of the text itself get a sign.
func (r tokenRow) writeRuns(text *strings.Builder, ids, labels []int) {
	for len(ids) > 0 {
		takesLoss := labels[0] != tokenized.NoLoss
		length := 1
		for length < len(ids) && (labels[length] != tokenized.NoLoss) == takesLoss {
			length++
		}

		mark := "   "
		if takesLoss {
			mark = "=> "
		}
		run := strings.ToValidUTF8(r.tokenizer.Decode(ids[:length]), "\uFFFD")
		for line := range strings.Lines(run) {
			text.WriteString(mark + strings.Replace(line, "\n", "↵", 1) + "\n")
		}
		ids = ids[length:]
		labels = labels[length:]
	}
}
