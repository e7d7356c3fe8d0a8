// Package corpus reads a folder that babizoo wrote: the records, resources and examples of a corpus, the examples
// or chats that linearize wrote, and the rows of a mixture.
//
// Every shard is checked against the manifest's checksum before its first row is given out. A shard of up to 64 MiB
// is read once, and held in memory while its rows are read. A larger one is read twice.
//
// An error that is a *unified.Finding blames the folder's content, and one that matches pipeline.ErrUsage blames the
// arguments. Any other is a failure of the disk or the bucket, or the end of the context.
package corpus

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/layout"
)

// Corpus is an open output folder. It holds no files open.
type Corpus struct {
	Manifest Manifest

	store    store.Store
	location string
}

// Selection picks splits. The zero value picks all.
type Selection struct {
	// Patterns are globs on "dataset/subset", or on the dataset alone if they have no slash.
	Patterns []string
	Splits   []string
}

// Open reads the manifest of the folder at location.
func Open(ctx context.Context, location string) (*Corpus, error) {
	c := &Corpus{store: store.Any(), location: filepath.ToSlash(location)}
	name := store.Join(c.location, layout.Manifest)

	text, err := store.ReadLimited(ctx, c.store, name, layout.MaxManifestMiB)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, c.explainMissingManifest(ctx, location)
	}
	if err != nil {
		return nil, err
	}
	if err := decodeManifest(name, text, &c.Manifest); err != nil {
		return nil, err
	}
	return c, nil
}

// explainMissingManifest returns the error for a folder without a manifest. given is its name as the caller spelt it.
func (c *Corpus) explainMissingManifest(ctx context.Context, given string) error {
	_, err := c.store.Stat(ctx, store.Join(c.location, layout.WorkArea))
	if errors.Is(err, fs.ErrNotExist) {
		return fault.Usagef(`%s is not a corpus: it has no %s; "babizoo build" makes one from source files`,
			given, layout.Manifest)
	}
	if err != nil {
		return err
	}
	return findings.InFile(c.location, "manifest",
		"the corpus is incomplete: its build is running or was stopped; run it again")
}

// decodeManifest decodes and checks the text of the manifest with the given name.
func decodeManifest(name string, text []byte, m *Manifest) error {
	err := json.Unmarshal(text, m)
	// The version comes before err, since a later version may have changed the type of a field.
	if m.Tool == layout.Tool && m.FormatVersion > FormatVersion {
		return findings.InFile(name, "format-version",
			"the folder has format version %d, and this release reads up to %d: use babizoo %s or later",
			m.FormatVersion, FormatVersion, m.ToolVersion)
	}
	if err != nil {
		return findings.InFile(name, "manifest", "the manifest is damaged: %v", err)
	}
	if m.Tool != layout.Tool || m.FormatVersion < 1 {
		return findings.InFile(name, "manifest", "this is not a manifest of babizoo's")
	}

	for _, f := range m.Files {
		if !f.staysInFolder() {
			return findings.InFile(name, "manifest", "the entry for %q names a place outside the folder", f.Path)
		}
	}
	return nil
}

// staysInFolder reports whether all the entry's names are safe. They become parts of paths that are read, written
// and deleted.
func (f File) staysInFolder() bool {
	for _, name := range []string{f.Dataset, f.Subset, f.Split, f.Resource} {
		if name != "" && !isLocal(name) {
			return false
		}
	}
	return isLocal(f.Path)
}

func isLocal(name string) bool {
	return name != "." && fs.ValidPath(name) && !strings.Contains(name, `\`)
}

// Shards returns the selected shards of records, by dataset, subset and split. A pattern or a split
// that selects nothing is an error that lists what there is.
func (c *Corpus) Shards(s Selection) ([]File, error) {
	if c.Manifest.Kind != layout.KindCorpus {
		return nil, fault.Usagef("%s holds the output of linearize, mix or tokenize, not records; "+
			"name the corpus that it was made from", c.location)
	}
	return c.selectShards(KindRecords, s)
}

// selectShards is Shards for any kind of file. The shards of one split keep the manifest's order.
func (c *Corpus) selectShards(kind FileKind, s Selection) ([]File, error) {
	filter := selection.Filter(s)
	var shards []File
	var keys []selection.Key
	for _, f := range c.Manifest.Files {
		if f.Kind != kind {
			continue
		}
		keys = append(keys, f.key())
		if filter.Takes(f.key()) {
			shards = append(shards, f)
		}
	}

	slices.SortStableFunc(shards, func(a, b File) int { return selection.Compare(a.key(), b.key()) })
	return shards, filter.Check(keys)
}

func (f File) key() selection.Key {
	return selection.Key{Dataset: f.Dataset, Subset: f.Subset, Split: f.Split}
}
