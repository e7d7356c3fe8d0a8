// Package demo holds a small sample of every dataset, in the official layouts. All of it is invented.
package demo

import (
	"archive/tar"
	"bytes"
	"embed"
	"errors"
	"io"
	"io/fs"

	"github.com/babizoo/babizoo/adapters"
)

//go:embed sample
var sample embed.FS

// Files returns the sample.
func Files() fs.FS {
	files, err := fs.Sub(sample, "sample")
	if err != nil {
		panic(err)
	}
	return files
}

// Archive returns the sample as a tar file.
func Archive() (io.Reader, error) {
	archive := new(bytes.Buffer)
	w := tar.NewWriter(archive)
	return archive, errors.Join(w.AddFS(Files()), w.Close())
}

// Relabel returns adapters that read as the given ones do, but credit the sample to nobody, and expect
// no published counts of it.
func Relabel(given []adapters.Adapter) []adapters.Adapter {
	all := make([]adapters.Adapter, len(given))
	for i, adapter := range given {
		all[i] = invented{adapter}
	}
	return all
}

type invented struct{ adapters.Adapter }

func (a invented) Describe() adapters.Descriptor {
	name := a.Adapter.Describe().Name
	return adapters.Descriptor{
		Name: name, License: "MIT",
		Description: "An invented sample in the format of " + name + ". It holds none of the real data.",
	}
}

func (a invented) Needs(m adapters.Match) []adapters.Need {
	if needer, ok := a.Adapter.(adapters.Needer); ok {
		return needer.Needs(m)
	}
	return nil
}
