// Package plan decides what a job has to do. It finds the input files, matches each with an adapter, gives it a
// split and its resources, and cuts it into parts.
//
// A plan depends on the inputs and the options alone, and not on the number of workers. That is why the output
// does not either. It is plain data, and is saved as it is for other machines to work on.
package plan

import (
	"fmt"
	"path"
	"slices"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

// Plan is what a job has to do.
type Plan struct {
	// Sources has the resources first, and then the records by dataset, subset and split.
	Sources []*Source
	Ignored []Ignored
	Remarks []Remark
	// Findings are about whole files.
	Findings []unified.Finding
	// Program tells apart two programs that have one version of babizoo, but perhaps different adapters.
	Program string
	// Output is for the caller to set. Planning does not use it.
	Output Output
	// ShareBytes is for the caller to set too. Small files of one split share a part, as long as they have no more
	// bytes together.
	ShareBytes int64

	// ID and WorkDir are set in a saved plan. The first is its own, and the second the absolute form of --work-dir.
	ID, WorkDir string
}

// Output holds the options that the steps after the plan need.
type Output struct {
	// Options are all the options that shape the output, as the manifest lists them.
	Options map[string]string
	// RecordFormat is table.Parquet or table.JSONL.
	RecordFormat string
	SkipErrors   bool
}

// Ignored is a file that is not read.
type Ignored struct {
	File, Reason string
}

// Source is an input file and the adapter that matched it. It can also be a split or a resource of a corpus, and
// is then called stored.
type Source struct {
	adapters.Match
	File File

	// AdapterName and Configuration identify the adapter. A stored source has none.
	AdapterName   string
	Configuration Configuration
	// Needs has the resources that the adapter asked for, by role.
	Needs map[string][]Need
	// Cuts has the start of each part, and then the file's end.
	Cuts []scan.Position
	// IsSpooled says that File.Text holds what a RecordReader has made of the file, as lines for ParseSpooled.
	IsSpooled bool

	// IsGuessed says that only its content has told the source's format, so a fault may mean that it is of another.
	IsGuessed bool

	// Companions are the further files that the records depend on: side files and descriptions.
	Companions []File
	// Locale and Credit are what the descriptions say. Each field of Credit may be empty.
	Locale string
	Credit corpus.Dataset
	// IsRenamed says that a description has given the dataset its name, so nothing that an adapter says of it holds.
	IsRenamed bool

	// Shards are the files of a stored source.
	Shards []corpus.File

	// These two cannot be saved. Load finds them again, by AdapterName and File.Location.
	adapter adapters.Adapter
	corpus  *corpus.Corpus
}

// File is an input file as the plan found it. For a corpus, it is the folder.
type File struct {
	// Name, Shown, Path and Location are those of its input.File.
	Name, Shown, Path, Location string
	// Text is the location of its content as UTF-8.
	Text string
	// IsParquet says that Text is JSONL which was made from a Parquet file.
	IsParquet bool
	// Stamp is the store's stamp from before the file was read. It shows whether the file has changed since.
	Stamp  string
	Bytes  int64
	SHA256 string
}

// Need is a resource that a source's adapter reads along with it.
type Need struct {
	// Name is the resource's name as its adapter gave it. Match.Resource is its name in the corpus, which can differ.
	Name  string
	Match adapters.Match
	File  File
}

// The roles of resource that the pipeline knows.
const (
	RoleEntities   = "entities"
	RoleKnowledge  = "knowledge"
	RoleCandidates = "candidates"
)

// UnknownLicense is the licence of a dataset all of whose files are siblings.
const UnknownLicense = "not known"

// IsSibling reports whether the source's records only have the format of their dataset. A corpus shows that in its
// manifest.
func (s *Source) IsSibling() bool {
	if !s.IsStored() {
		return s.SiblingOf != ""
	}
	return slices.ContainsFunc(s.corpus.Manifest.Datasets, func(d corpus.Dataset) bool {
		return d.Name == s.Dataset && d.License == UnknownLicense
	})
}

// Adapter returns the adapter that reads the source, or nil if it is stored.
func (s *Source) Adapter() adapters.Adapter { return s.adapter }

// Corpus returns the corpus that a stored source belongs to, or else nil.
func (s *Source) Corpus() *corpus.Corpus { return s.corpus }

// IsStored reports whether the source is in a corpus.
func (s *Source) IsStored() bool { return s.corpus != nil }

// HoldsRecords reports whether the source is of records, and not a resource.
func (s *Source) HoldsRecords() bool { return s.Shape == adapters.Records }

// IsJSON reports whether each block of the source is JSON text from the user's file.
func (s *Source) IsJSON() bool {
	return !s.IsSpooled && (s.Layout == adapters.JSON || s.Layout == adapters.JSONL)
}

// Key names the source's split.
func (s *Source) Key() selection.Key {
	return selection.Key{Dataset: s.Dataset, Subset: s.Subset, Split: s.Split}
}

// Target names the split or the resource that the source fills, in words for a message.
func (s *Source) Target() string {
	if s.HoldsRecords() {
		return s.Key().String()
	}
	return "the resource " + s.Dataset + "/" + s.Resource
}

// Part is the unit of work: a range of a source's text, or one shard of a stored source. Further files can follow.
type Part struct {
	*Source
	// Number counts the parts of a split or a resource from 0, and is in the names of their shards.
	Number int

	// From and To are the range of the text.
	From, To scan.Position
	// FirstIndex counts the records of the split that are in earlier files.
	FirstIndex int

	// Shard is set if the source is stored.
	Shard corpus.File

	// Followers are small files of the same split, whose records go into this part's shards after its own.
	Followers []Part
}

// Files returns a Part without Followers for each file that the part reads.
func (p Part) Files() []Part {
	followers := p.Followers
	p.Followers = nil
	return append([]Part{p}, followers...)
}

// Parts returns the parts of all sources, in order.
func (p *Plan) Parts() []Part {
	var parts []Part
	var lastBytes int64 // of the last part
	for _, next := range p.ranges() {
		last := len(parts) - 1
		isOfSameTarget := last >= 0 && parts[last].Target() == next.Target()
		fits := lastBytes+next.Size() <= p.ShareBytes
		if isOfSameTarget && fits && canShare(parts[last], next) {
			parts[last].Followers = append(parts[last].Followers, next)
			lastBytes += next.Size()
			continue
		}

		if isOfSameTarget {
			next.Number = parts[last].Number + 1
		}
		parts = append(parts, next)
		lastBytes = next.Size()
	}
	return parts
}

// canShare reports whether two ranges of one split can go into one shard, which has one list of resources.
func canShare(first, second Part) bool {
	areTexts := !first.IsStored() && !second.IsStored()
	return areTexts && first.HoldsRecords() && slices.Equal(first.Uses(), second.Uses())
}

// ranges returns a Part, without its Number, for each range of each text and for each stored shard.
func (p *Plan) ranges() []Part {
	var parts []Part
	var firstIndex int
	for i, source := range p.Sources {
		if i > 0 && source.Target() != p.Sources[i-1].Target() {
			firstIndex = 0
		}

		for _, shard := range source.Shards {
			parts = append(parts, Part{Source: source, Shard: shard})
		}
		for end := 1; end < len(source.Cuts); end++ {
			parts = append(parts, Part{
				Source:     source,
				From:       source.Cuts[end-1],
				To:         source.Cuts[end],
				FirstIndex: firstIndex,
			})
		}
		if len(source.Cuts) > 0 {
			firstIndex += source.Cuts[len(source.Cuts)-1].Index
		}
	}
	return parts
}

// Size returns the bytes that all the parts read.
func Size(parts []Part) int64 {
	var total int64
	for _, part := range parts {
		total += part.Size()
	}
	return total
}

// Size returns the bytes that the part reads.
func (p Part) Size() int64 {
	if p.IsStored() {
		return p.Shard.Bytes
	}
	return p.To.Offset - p.From.Offset + Size(p.Followers)
}

// Shown names the part's file in messages.
func (p Part) Shown() string {
	if p.IsStored() {
		return store.Join(p.File.Shown, p.Shard.Path)
	}
	return p.File.Shown
}

// Uses returns the sorted names of the resources that go with the part's records.
func (p Part) Uses() []string {
	names := slices.Clone(p.Shard.Uses)
	for _, needs := range p.Needs {
		for _, need := range needs {
			names = append(names, need.Match.Resource)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Entry starts the manifest's entry for the part's file of the given kind, such as
// records/babi/en-qa1/train-00000.parquet.
func (p Part) Entry(kind corpus.FileKind, extension string) corpus.File {
	stem := path.Join(string(kind), p.Dataset, p.Subset, p.Split)
	if !p.HoldsRecords() {
		stem = path.Join(layout.Resources, p.Dataset, p.Resource)
	}
	return corpus.File{
		Path:     fmt.Sprintf("%s-%05d.%s", stem, p.Number, extension),
		Kind:     kind,
		Dataset:  p.Dataset,
		Subset:   p.Subset,
		Split:    p.Split,
		Resource: p.Resource,
	}
}

// ResourceEntry is the Entry for a resource's shard. That is Parquet, whatever the format of the records.
func (p Part) ResourceEntry() corpus.File {
	switch p.Shape {
	case adapters.List:
		return p.Entry(corpus.KindList, table.Parquet)
	case adapters.Triples:
		return p.Entry(corpus.KindTriples, table.Parquet)
	}
	return p.Entry(corpus.KindDocuments, table.Parquet)
}
