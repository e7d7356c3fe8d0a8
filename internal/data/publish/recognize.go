package publish

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/layout"
)

// IsOutput reports whether a folder with these entries is one that babizoo wrote, or began to write.
func IsOutput(ctx context.Context, s store.Store, folder string, entries []store.Info) (bool, error) {
	if !hasEntry(entries, layout.Manifest) {
		return hasEntry(entries, layout.WorkArea), nil
	}
	text, err := store.ReadLimited(ctx, s, store.Join(folder, layout.Manifest), layout.MaxManifestMiB)
	if errors.Is(err, fault.ErrUsage) { // it is too large to be ours, or a folder
		return false, nil
	}
	if err != nil {
		return false, err
	}

	// Other tools write a manifest.json too.
	if manifestTool(text) == layout.Tool {
		return true, nil
	}
	if json.Valid(text) {
		return false, nil
	}
	return hasOurFolders(ctx, s, folder, entries)
}

// manifestTool returns the value of a JSON object's key "tool", or "". It reads no further than that key, so it
// works on a manifest that is cut off or damaged after it.
func manifestTool(text []byte) string {
	decoder := json.NewDecoder(bytes.NewReader(text))
	start, err := decoder.Token()
	if err != nil || start != json.Delim('{') {
		return ""
	}

	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return ""
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return ""
		}
		var tool string
		if key == "tool" && json.Unmarshal(value, &tool) == nil {
			return tool
		}
	}
	return ""
}

// hasOurFolders reports whether the folders beside a damaged manifest show that it is ours. Many projects have a
// folder called "resources" or "data", so the first does not count, and the second only with a mixture's first shard.
func hasOurFolders(ctx context.Context, s store.Store, folder string, entries []store.Info) (bool, error) {
	if hasEntry(entries, layout.Records, layout.Sequences, layout.Memnet, layout.WorkArea) {
		return true, nil
	}

	isData := func(entry store.Info) bool { return entry.Name == layout.MixtureData && entry.Folder }
	if !slices.ContainsFunc(entries, isData) {
		return false, nil
	}
	data, err := s.List(ctx, store.Join(folder, layout.MixtureData))
	if err != nil {
		return false, err
	}
	isFirstShard := func(entry store.Info) bool { return strings.HasPrefix(entry.Name, "train-00000.") }
	return slices.ContainsFunc(data, isFirstShard), nil
}

// hasEntry reports whether an entry has one of the names.
func hasEntry(entries []store.Info, names ...string) bool {
	return slices.ContainsFunc(entries, func(entry store.Info) bool { return slices.Contains(names, entry.Name) })
}
