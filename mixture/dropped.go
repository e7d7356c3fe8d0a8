package mixture

import (
	"context"
	"encoding/json"
	"io"
	"math"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/spill"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/publish"
)

// The reasons for which an example is dropped. The first two are also those that a linearizer gives.
const (
	reasonUnfit        = "unfit"
	reasonUnsupported  = "unsupported"
	reasonExcluded     = "excluded"
	reasonContaminated = "contaminated"
	reasonValidation   = "validation"
	reasonDuplicate    = "duplicate"
)

// ruleExact is the rule of a match by fingerprint. Package loose names the others.
const ruleExact = "exact"

// drop is a line of dropped.jsonl.
type drop struct {
	ID     string `json:"id"`
	Source string `json:"source"`
	Reason string `json:"reason"`
	// Matched is the id of the held-out or earlier example, or the id in the list of those to exclude.
	Matched string `json:"matched,omitzero"`
	Rule    string `json:"rule,omitzero"`
}

// countDrops adds examples that were dropped for one reason.
func (p *Part) countDrops(reason string, count int64) {
	switch reason {
	case reasonUnfit:
		p.Unfit += count
	case reasonUnsupported:
		p.Unsupported += count
	case reasonExcluded:
		p.Excluded += count
	case reasonContaminated:
		p.Contaminated += count
	case reasonValidation:
		p.SetAside += count
	case reasonDuplicate:
		p.Duplicates += count
	}
}

// dropLog sorts the lines of dropped.jsonl into the order of the recipe. It is safe for concurrent use. That of a dry
// run is nil, and keeps nothing.
type dropLog struct {
	sorter *spill.Sorter
}

// add notes a dropped row.
func (l *dropLog) add(ref exampleRef, d drop) error { return l.addBefore(ref, math.MaxUint64, d) }

// addBefore notes an example that never became a row, and so has no reference. It goes before the given one, and after
// the others there that have a lower number.
func (l *dropLog) addBefore(next exampleRef, number uint64, d drop) error {
	if l == nil {
		return nil
	}
	line, err := json.Marshal(d)
	if err != nil {
		return err
	}
	return l.sorter.Add(spill.Key{uint64(next), number}, append(line, '\n'))
}

// clear forgets all lines, and frees their memory and their file.
func (l *dropLog) clear() {
	if l != nil {
		l.sorter.Close()
	}
}

// stage writes the file, and clears the log.
func (l *dropLog) stage(ctx context.Context, folder *publish.Folder) (corpus.File, error) {
	defer l.clear()

	entry := corpus.File{Path: layout.Dropped, Kind: corpus.KindDropped}
	return folder.Stage(ctx, entry, func(out io.Writer) (int64, error) {
		var lines int64
		err := l.sorter.Each(ctx, func(_ spill.Key, line []byte) error {
			lines++
			_, err := out.Write(line)
			return err
		})
		return lines, err
	})
}
