// Package corpus reads a folder that a build or a conversion wrote. Every shard is checked against
// the manifest's checksum before its first row is given out.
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
	"github.com/babizoo/babizoo/unified"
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
	name := store.Join(c.location, "manifest.json")
	if _, err := c.store.Stat(ctx, name); errors.Is(err, fs.ErrNotExist) {
		if _, err := c.store.Stat(ctx, store.Join(c.location, ".babizoo")); err == nil {
			return nil, fileError(c.location, "manifest", "the corpus is incomplete: its build is running or was stopped; run it again")
		}
		return nil, fault.Usagef("%s is not a corpus: it has no manifest.json; \"babizoo build\" makes one from source files", location)
	}
	text, err := store.ReadFile(ctx, c.store, name)
	if err != nil {
		return nil, err
	}
	m := &c.Manifest
	err = json.Unmarshal(text, m)
	switch {
	case m.Tool == "babizoo" && m.FormatVersion > FormatVersion:
		return nil, fileError(name, "format-version", "the folder has format version %d, and this release reads up to %d: "+
			"use babizoo %s or later", m.FormatVersion, FormatVersion, m.ToolVersion)
	case err != nil:
		return nil, fileError(name, "manifest", "the manifest is damaged: %v", err)
	case m.Tool != "babizoo" || m.FormatVersion < 1:
		return nil, fileError(name, "manifest", "this is not a manifest of babizoo's")
	}
	for _, f := range m.Files { // these names become paths that are read, written and deleted
		names := []string{f.Path, f.Dataset, f.Subset, f.Split, f.Resource}
		if f.Path == "" || slices.ContainsFunc(names, func(name string) bool { return name != "" && !isLocal(name) }) {
			return nil, fileError(name, "manifest", "the entry for %q names a place outside the folder", f.Path)
		}
	}
	return c, nil
}

func isLocal(name string) bool {
	return name != "." && fs.ValidPath(name) && !strings.Contains(name, `\`)
}

func fileError(file, rule, format string, args ...any) error {
	finding := unified.Errorf(0, rule, format, args...)
	finding.File = file
	return finding
}

// Shards returns the selected shards of records, by dataset, subset and split. A pattern or a split
// that selects nothing is an error that lists what there is.
func (c *Corpus) Shards(s Selection) ([]File, error) {
	if c.Manifest.Kind != "corpus" {
		return nil, fault.Usagef("%s holds the output of linearize or mix, not records; name the corpus that it was made from", c.location)
	}
	var shards []File
	var keys []selection.Key
	for _, f := range c.Manifest.Files {
		if f.Kind != KindRecords {
			continue
		}
		if keys = append(keys, f.key()); selection.Filter(s).Takes(f.key()) {
			shards = append(shards, f)
		}
	}
	slices.SortStableFunc(shards, func(a, b File) int { return selection.Compare(a.key(), b.key()) })
	return shards, selection.Filter(s).Check(keys)
}

func (f File) key() selection.Key {
	return selection.Key{Dataset: f.Dataset, Subset: f.Subset, Split: f.Split}
}
