// Package exclusion reads a user's list of example and record ids to leave out, and applies it.
package exclusion

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/textlist"
	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/internal/data/fingerprint"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/unified"
)

// maxMiB is room for some three million ids.
const maxMiB = 128

// List is a list of ids. It is safe for concurrent use. The nil List excludes nothing.
type List struct {
	// Bytes and SHA256 describe the file's text.
	Bytes  int64
	SHA256 string

	ids textlist.List
	// byID has the index of each id. byRecord has, for a record, those of its replies' examples.
	byID     map[fingerprint.Hash]int
	byRecord map[fingerprint.Hash][]int
	isUsed   []atomic.Bool
}

// Load reads a file that has an id on each line, a JSON list of ids, or CSV, TSV or JSONL with a column id or
// record_id. A fault in it is a usage error.
func Load(ctx context.Context, file string) (*List, error) {
	if strings.HasSuffix(file, ".parquet") {
		return nil, fault.Usagef("%s is Parquet; write the ids as text, one on each line, or as CSV", file)
	}
	text, err := input.ReadSettings(ctx, file, maxMiB, nil)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Usagef("there is no file %s", file)
	}
	if err != nil {
		return nil, err
	}

	l := &List{
		Bytes:    int64(len(text)),
		SHA256:   fmt.Sprintf("%x", sha256.Sum256([]byte(text))),
		byID:     map[fingerprint.Hash]int{},
		byRecord: map[fingerprint.Hash][]int{},
	}
	if line, err := eachID(text, l.add); err != nil {
		return nil, fault.Usagef("%s:%d: %v", file, line, err)
	}
	l.isUsed = make([]atomic.Bool, len(l.byID))
	return l, nil
}

func (l *List) add(id string) {
	if _, isRepeat := l.byID[key(id)]; isRepeat {
		return
	}
	index := l.ids.Append(id)
	l.byID[key(id)] = index

	// An example's id is that of its record, its task and a number.
	parts := strings.Split(id, "/")
	if slices.Contains(dialog.ReplyTasks(), unified.Task(parts[len(parts)-2])) {
		record := key(strings.Join(parts[:len(parts)-2], "/"))
		l.byRecord[record] = append(l.byRecord[record], index)
	}
}

func key(id string) fingerprint.Hash { return fingerprint.Text(id, 0) }

// Match returns the listed id that excludes a row: its own, or its record's. A conversation, whose id is its record's,
// is also excluded by the id of any of its replies.
func (l *List) Match(id, recordID string) (listed string, found bool) {
	if l == nil {
		return "", false
	}
	var indices []int
	for _, candidate := range []string{id, recordID} {
		if index, isListed := l.byID[key(candidate)]; isListed {
			indices = append(indices, index)
		}
	}
	if id == recordID {
		indices = append(indices, l.byRecord[key(recordID)]...)
	}
	if len(indices) == 0 {
		return "", false
	}

	for _, index := range indices {
		l.isUsed[index].Store(true)
	}
	return l.ids.At(indices[0]), true
}

// IsEmpty reports whether a file was read, and has no id.
func (l *List) IsEmpty() bool { return l != nil && len(l.byID) == 0 }

// Unused returns how many of the ids have matched no row, and the first of those.
func (l *List) Unused() (count int, first string) {
	if l == nil {
		return 0, ""
	}
	for index := range l.isUsed {
		if l.isUsed[index].Load() {
			continue
		}
		if count == 0 {
			first = l.ids.At(index)
		}
		count++
	}
	return count, first
}
