// Package tokenized describes the folder that "babizoo tokenize" writes, and reads it back.
package tokenized

import (
	"context"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/mixed"
	"github.com/babizoo/babizoo/unified"
)

// NoLoss is the label of a token that takes no loss, as PyTorch has it.
const NoLoss = -100

// The formats.
const (
	Parquet  = "parquet"
	Megatron = "megatron"
)

// Example is a row of a folder that is not packed.
type Example struct {
	ID       string `json:"id" shape:"plain"`
	InputIDs []int  `json:"input_ids" shape:"plain"`
	Labels   []int  `json:"labels" shape:"plain"`
}

// Row is a row of a packed folder, and the form in which any row is read. It has an id and a length for each example.
type Row struct {
	IDs      []string `json:"id" shape:"plain"`
	InputIDs []int    `json:"input_ids" shape:"plain"`
	Labels   []int    `json:"labels" shape:"plain"`
	Lengths  []int    `json:"seq_lengths"`
}

// AsRow returns a row that has only this example.
func (e *Example) AsRow() *Row {
	return &Row{
		IDs:      []string{e.ID},
		InputIDs: slices.Clip(e.InputIDs),
		Labels:   slices.Clip(e.Labels),
		Lengths:  []int{len(e.InputIDs)},
	}
}

// AsExample undoes Example.AsRow.
func (r *Row) AsExample() *Example {
	return &Example{ID: r.IDs[0], InputIDs: r.InputIDs, Labels: r.Labels}
}

// Add appends an example.
func (r *Row) Add(e *Example) {
	r.IDs = append(r.IDs, e.ID)
	r.InputIDs = append(r.InputIDs, e.InputIDs...)
	r.Labels = append(r.Labels, e.Labels...)
	r.Lengths = append(r.Lengths, len(e.InputIDs))
}

// Settings are those of a manifest's options that say how to read the rows.
type Settings struct {
	Format string
	// VocabularySize is one more than the highest id that a token can have.
	VocabularySize int
	// Pack is the most tokens in a row, or 0 if each has one example.
	Pack int
	// IsSeq2Seq says that the labels are a sequence of their own.
	IsSeq2Seq bool
}

// Options returns the settings as a manifest has them.
func (s Settings) Options() map[string]string {
	options := map[string]string{"format": s.Format, "vocabulary-size": strconv.Itoa(s.VocabularySize)}
	if s.Pack > 0 {
		options["pack"] = strconv.Itoa(s.Pack)
	}
	if s.IsSeq2Seq {
		options["seq2seq"] = "true"
	}
	return options
}

// Totals are the sums over some rows.
type Totals struct {
	Rows, Examples int64
	// Tokens counts the input_ids, and LossTokens the labels other than NoLoss.
	Tokens, LossTokens int64
}

// AddRow counts a row.
func (t *Totals) AddRow(r *Row) {
	t.Rows++
	t.Examples += int64(len(r.Lengths))
	t.Tokens += int64(len(r.InputIDs))
	t.LossTokens += int64(CountLoss(r.Labels))
}

// Add counts further rows.
func (t *Totals) Add(other Totals) {
	t.Rows += other.Rows
	t.Examples += other.Examples
	t.Tokens += other.Tokens
	t.LossTokens += other.LossTokens
}

// Counts returns the totals as a manifest has them.
func (t Totals) Counts() map[string]int64 {
	return map[string]int64{"examples": t.Examples, "tokens": t.Tokens, "loss_tokens": t.LossTokens}
}

// CountLoss returns the number of labels that take loss.
func CountLoss(labels []int) int {
	count := 0
	for _, label := range labels {
		if label != NoLoss {
			count++
		}
	}
	return count
}

// Folder is an open output of tokenize.
type Folder struct {
	*corpus.Corpus
	Settings
	location string
}

// Open reads the settings of a folder whose manifest is of the kind layout.KindTokens.
func Open(c *corpus.Corpus, location string) (*Folder, error) {
	options := c.Manifest.Options
	s := Settings{Format: options["format"], IsSeq2Seq: options["seq2seq"] == "true"}
	s.VocabularySize, _ = strconv.Atoi(options["vocabulary-size"])
	s.Pack, _ = strconv.Atoi(options["pack"])
	if s.VocabularySize < 1 || s.Format != Parquet && s.Format != Megatron {
		return nil, findings.InFile(store.Join(location, layout.Manifest), "manifest",
			"the options lack a format or a vocabulary-size")
	}
	return &Folder{Corpus: c, Settings: s, location: location}, nil
}

// Shards returns the files that hold tokens, in order.
func (f *Folder) Shards() []corpus.File {
	isOther := func(file corpus.File) bool { return file.Kind != layout.FileTokens }
	return slices.DeleteFunc(slices.Clone(f.Manifest.Files), isOther)
}

// Rows yields the checked rows of one of the Shards. An error ends the sequence.
func (f *Folder) Rows(ctx context.Context, shard corpus.File) iter.Seq2[*Row, error] {
	return func(yield func(*Row, error) bool) {
		err := f.yieldRows(ctx, shard, func(row *Row) bool { return yield(row, nil) })
		if err == nil {
			return
		}
		if ctx.Err() != nil { // a reader can take a cancelled read for damage
			err = ctx.Err()
		}
		if finding := findings.As(err); finding != nil && finding.File == "" {
			finding.File = store.Join(f.location, shard.Path)
		}
		yield(nil, err)
	}
}

func (f *Folder) yieldRows(ctx context.Context, shard corpus.File, yield func(*Row) bool) error {
	if err := f.Copy(ctx, io.Discard, shard); err != nil {
		return err
	}
	in, err := store.Any().Open(ctx, store.Join(f.location, shard.Path))
	if err != nil {
		return err
	}
	defer in.Close()

	rows := f.ReadParquet(in, shard.Bytes)
	if f.Format == Megatron {
		rows, err = f.documents(ctx, in, shard)
		if err != nil {
			return err
		}
	}

	number := 0
	for row, err := range rows {
		if err != nil {
			return findings.BlameParquet(err)
		}
		number++
		if problem := f.check(row); problem != "" {
			return unified.Errorf(number, "tokens", "%s", problem)
		}
		if !yield(row) {
			break
		}
	}
	return nil
}

// ReadParquet yields the rows of a Parquet file, unchecked. An error ends the sequence.
func (s Settings) ReadParquet(in io.ReaderAt, size int64) iter.Seq2[*Row, error] {
	if s.Pack > 0 {
		return table.Read[Row](in, size)
	}
	return mixed.Convert(table.Read[Example](in, size), (*Example).AsRow)
}

// check returns what is wrong with a row, or "".
func (s Settings) check(r *Row) string {
	total := 0
	for _, length := range r.Lengths {
		if length < 1 || length > len(r.InputIDs) {
			return fmt.Sprintf("an example has %d of the row's %d tokens", length, len(r.InputIDs))
		}
		total += length
	}
	switch {
	case len(r.IDs) == 0 || len(r.IDs) != len(r.Lengths) || slices.Contains(r.IDs, ""):
		return "each example of the row needs an id and a length"
	case total != len(r.InputIDs):
		return fmt.Sprintf("seq_lengths add up to %d, but there are %d input_ids", total, len(r.InputIDs))
	case s.Pack > 0 && total > s.Pack:
		return fmt.Sprintf("the row has %d tokens, but is packed to %d", total, s.Pack)
	case !s.IsSeq2Seq && len(r.Labels) != total:
		return fmt.Sprintf("there are %d labels for %d input_ids", len(r.Labels), total)
	}

	for i, id := range r.InputIDs {
		if id < 0 || id >= s.VocabularySize {
			return fmt.Sprintf("input_ids[%d] is %d, but the vocabulary has %d tokens", i, id, s.VocabularySize)
		}
	}
	for i, label := range r.Labels {
		if s.IsSeq2Seq && (label < 0 || label >= s.VocabularySize) {
			return fmt.Sprintf("labels[%d] is %d, but the vocabulary has %d tokens", i, label, s.VocabularySize)
		}
		if !s.IsSeq2Seq && label != NoLoss && label != r.InputIDs[i] {
			return fmt.Sprintf("labels[%d] is %d, and neither %d nor the token itself", i, label, NoLoss)
		}
	}
	return ""
}
