package worker

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/version"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/pipeline/internal/census"
	"github.com/babizoo/babizoo/pipeline/internal/plan"
	"github.com/babizoo/babizoo/stats"
)

// Receipt is all that the commit needs to know of a part's work. A file without rows does not count as written.
type Receipt struct {
	// Shard holds the part's records, or its rows of a resource.
	Shard     corpus.File
	Sequences corpus.File
	// Rejects is the part's share of rejects.jsonl.
	Rejects corpus.File
	// Census has the part's count files.
	Census []CountFile
	// Readings are set once the step reduce has checked the files.
	Readings []publish.Reading

	Counts   stats.Split
	Locales  []string
	Coverage Coverage
	Budget   linearize.Tally
	Excluded int64
	Findings []Finding
	Rejected int

	// Reused says that the receipt was loaded, and the part not done again.
	Reused bool `json:"-"`
}

// CountFile is a count file in the work area.
type CountFile struct {
	corpus.File
	Index census.Index
}

// files returns the files that the part has written.
func (r *Receipt) files() []corpus.File {
	files := []corpus.File{r.Shard, r.Sequences, r.Rejects}
	for _, file := range r.Census {
		files = append(files, file.File)
	}
	return slices.DeleteFunc(files, func(file corpus.File) bool { return file.Rows == 0 })
}

// addLocale notes a record's locale, unless the list is full.
func (r *Receipt) addLocale(locale string) {
	const maxLocales = 100
	if len(r.Locales) < maxLocales && !slices.Contains(r.Locales, locale) {
		r.Locales = append(r.Locales, strings.Clone(locale))
	}
}

// keyBytes is how much of a hash names a part's files.
const keyBytes = 12

// ReceiptBook keeps the receipts of finished parts in the work area, so that an interrupted job can go on.
type ReceiptBook struct {
	Folder *publish.Folder
	Plan   *plan.Plan
	// Job tells apart the jobs that would do different work for one plan, such as "build" and "convert".
	Job string
}

// Load returns the receipt that an earlier run saved for the part. It returns nil if there is none, or if that or
// one of its files is damaged.
func (b ReceiptBook) Load(ctx context.Context, part plan.Part) (*Receipt, error) {
	receipt, err := b.Peek(ctx, part)
	if receipt == nil {
		return nil, err
	}
	return b.ifWhole(ctx, part, receipt)
}

// LoadTrusting is Load, but does not read again the files that Check has read, unless they have changed since.
func (b ReceiptBook) LoadTrusting(ctx context.Context, part plan.Part) (*Receipt, error) {
	receipt, err := b.Peek(ctx, part)
	if receipt == nil {
		return nil, err
	}
	b.FolderOf(part).Trust(receipt.Readings)
	return b.ifWhole(ctx, part, receipt)
}

// Peek is Load without a look at the part's files.
func (b ReceiptBook) Peek(ctx context.Context, part plan.Part) (*Receipt, error) {
	receipt := &Receipt{Reused: true}
	found, err := b.Folder.LoadReceipt(ctx, b.key(part), receipt)
	if !found {
		return nil, err
	}
	return receipt, nil
}

// ifWhole returns the receipt if all its files are there and whole, and else nil.
func (b ReceiptBook) ifWhole(ctx context.Context, part plan.Part, receipt *Receipt) (*Receipt, error) {
	folder := b.FolderOf(part)
	for _, file := range receipt.files() {
		isWhole, err := folder.Holds(ctx, file)
		if err != nil || !isWhole {
			return nil, err
		}
	}
	return receipt, nil
}

// Check reads the part's files, and reports whether they are all there and whole. It notes their checksums in the
// receipt, for LoadTrusting.
func (b ReceiptBook) Check(ctx context.Context, part plan.Part) (isWhole bool, err error) {
	receipt, err := b.Peek(ctx, part)
	if receipt == nil {
		return false, err
	}
	folder := b.FolderOf(part)
	receipt.Readings = nil
	for _, file := range receipt.files() {
		readings, err := folder.Read(ctx, file)
		if err != nil {
			return false, err
		}
		receipt.Readings = append(receipt.Readings, readings...)
	}

	// The readings of damaged files are saved too. They take the place of any that were made before the damage.
	if err := b.Save(ctx, part, receipt); err != nil {
		return false, err
	}
	folder.Trust(receipt.Readings)
	receipt, err = b.ifWhole(ctx, part, receipt)
	return receipt != nil, err
}

// Save stores a part's receipt.
func (b ReceiptBook) Save(ctx context.Context, part plan.Part, receipt *Receipt) error {
	return b.Folder.SaveReceipt(ctx, b.key(part), receipt)
}

// FolderOf returns the folder in which to stage the part's files.
func (b ReceiptBook) FolderOf(part plan.Part) *publish.Folder {
	return b.Folder.ForPart(b.key(part))
}

// key is a hash of all that the part's work depends on. So a changed input, option, adapter or program finds no
// receipt, and replaces none of the files that one lists.
func (b ReceiptBook) key(part plan.Part) string {
	hash := sha256.New()
	add := func(values ...any) {
		_, _ = fmt.Fprintf(hash, "%#v\n", values) // a hash takes all
	}

	add(version.Number, b.Plan.Program, b.Job, b.Plan.Output)
	add(part.Number)
	for _, file := range part.Files() {
		add(file.From, file.To, file.FirstIndex, file.Shard)
		add(file.Configuration, file.Match, file.File.Name, file.File.Shown, file.File.SHA256)
		add(file.Locale)
		for _, companion := range file.Companions {
			add(companion.SHA256)
		}
		for _, role := range slices.Sorted(maps.Keys(file.Needs)) {
			for _, need := range file.Needs[role] {
				add(role, need.Name, need.Match, need.File.SHA256)
			}
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:keyBytes])
}
