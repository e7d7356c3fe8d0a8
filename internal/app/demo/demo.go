// Package demo holds a small sample of every built-in dataset, in the official layouts. All of it is invented.
package demo

import (
	"archive/tar"
	"bytes"
	"embed"
	"io"
	"io/fs"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/unified"
)

//go:embed sample
var sample embed.FS

// Files returns the sample.
func Files() fs.FS {
	files, err := fs.Sub(sample, "sample")
	if err != nil {
		panic(err) // fs.Sub fails only for a malformed name
	}
	return files
}

// Archive returns the sample as a tar file.
func Archive() (io.Reader, error) {
	archive := new(bytes.Buffer)
	writer := tar.NewWriter(archive)
	if err := writer.AddFS(Files()); err != nil {
		return nil, err
	}
	if err := writer.Close(); err != nil {
		return nil, err
	}
	return archive, nil
}

// Relabel returns the adapters to build the sample with. They read as the given ones do, but describe their datasets
// as invented, with no citation and no published counts to check.
//
// A program's own adapters are left out. The sample has no files for them, and one that recognizes files loosely,
// such as every .txt, would compete with the built-in adapters and fail the build.
func Relabel(given []adapters.Adapter) []adapters.Adapter {
	isBuiltIn := map[string]bool{}
	for _, adapter := range builtin.Adapters() {
		isBuiltIn[adapter.Describe().Name] = true
	}

	var relabelled []adapters.Adapter
	for _, adapter := range given {
		if !isBuiltIn[adapter.Describe().Name] {
			continue
		}
		sample := sampleAdapter{Adapter: adapter}
		if reader, isReader := adapter.(adapters.RecordReader); isReader {
			relabelled = append(relabelled, sampleReader{sampleAdapter: sample, RecordReader: reader})
		} else {
			relabelled = append(relabelled, sample)
		}
	}
	return relabelled
}

// sampleAdapter is an adapter with the sample's description. Embedding hides an adapter's optional interfaces, so it
// forwards those that a build uses.
type sampleAdapter struct {
	adapters.Adapter
}

// sampleReader is a sampleAdapter of a RecordReader.
type sampleReader struct {
	sampleAdapter
	adapters.RecordReader
}

// Describe implements adapters.Adapter.
func (a sampleAdapter) Describe() adapters.Descriptor {
	own := a.Adapter.Describe()
	return adapters.Descriptor{
		Name:        own.Name,
		License:     "MIT",
		Description: "An invented sample in the format of " + own.Name + ". It holds none of the real data.",
		Collection:  own.Collection,
		Fallback:    own.Fallback,
	}
}

// Needs implements adapters.Needer.
func (a sampleAdapter) Needs(m adapters.Match) []adapters.Need {
	if needer, ok := a.Adapter.(adapters.Needer); ok {
		return needer.Needs(m)
	}
	return nil
}

// Audit implements adapters.Auditor.
func (a sampleAdapter) Audit(r *unified.Record) []unified.Finding {
	if auditor, ok := a.Adapter.(adapters.Auditor); ok {
		return auditor.Audit(r)
	}
	return nil
}
