package pipeline

import (
	"context"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/unified"
)

// listedPerRule is how many findings of one rule in one file are listed before the rest are counted.
const listedPerRule = 5

// tally gathers findings in bounded memory, unless it is to keep all.
type tally struct {
	keepAll bool
	listed  []Reported
	places  map[[2]string][]int // in listed, by file and rule
}

func (t *tally) add(r Reported) {
	key := [2]string{r.File, r.Rule}
	if places := t.places[key]; len(places) == listedPerRule && !t.keepAll {
		t.listed[places[listedPerRule-1]].More += 1 + r.More
		return
	}
	if t.places == nil {
		t.places = map[[2]string][]int{}
	}
	t.places[key], t.listed = append(t.places[key], len(t.listed)), append(t.listed, r)
}

// reject is a line of rejects.jsonl.
type reject struct {
	ID string `json:"id,omitzero"` // the one that the record would have had
	unified.Finding
	Text string `json:"text"`
	// Bytes is the text again, in Base64, if it is not UTF-8 and so cannot stand in JSON.
	Bytes []byte `json:"bytes,omitzero"`
}

// rejectFile keeps the blocks that a part leaves out.
type rejectFile struct {
	job   *job
	part  part
	file  *publish.Staging
	count int64
}

func (f *rejectFile) add(ctx context.Context, finding unified.Finding, index int, text string) (err error) {
	if f.file == nil {
		if f.file, err = f.job.folder.Begin(ctx, f.part.entry(corpus.KindRejects, "jsonl")); err != nil {
			return err
		}
	}
	row := reject{Finding: finding, Text: text}
	row.File = f.part.file.Name
	if f.part.holdsRecords() {
		row.ID = fmt.Sprint(f.part.key(), "/", index)
	}
	if !utf8.ValidString(text) {
		row.Bytes = []byte(text)
	}
	f.count++
	encoder := json.NewEncoder(f.file)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(row)
}

func (f *rejectFile) finish() (corpus.File, error) {
	if f.file == nil {
		return corpus.File{}, nil
	}
	return f.file.Finish(f.count)
}

func (f *rejectFile) abort() {
	if f.file != nil {
		f.file.Abort()
	}
}

// Digest returns the findings with the repeats of each rule in each file summed up after the first few.
func (s Summary) Digest() []Reported {
	var t tally
	for _, finding := range s.Findings {
		t.add(finding)
	}
	return t.listed
}
