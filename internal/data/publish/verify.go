package publish

import (
	"context"
	"errors"
	"io/fs"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/store"
)

// Holds reports whether a manifest may list the entry: a file with its checksum is staged, or an earlier commit has
// published one.
func (f *Folder) Holds(ctx context.Context, entry corpus.File) (bool, error) {
	name := f.nameToStage(entry.Path)
	isStaged, err := f.hasChecksum(ctx, f.area.inBulk(name), entry.SHA256)
	if err != nil {
		return false, err
	}
	if isStaged {
		f.staged.Store(entry.Path, name)
		return true, nil
	}

	f.staged.Delete(entry.Path)
	return f.hasChecksum(ctx, f.publishedName(entry.Path), entry.SHA256)
}

// hasChecksum reports whether a file exists and has the given SHA-256.
func (f *Folder) hasChecksum(ctx context.Context, name, want string) (bool, error) {
	got, err := f.checksumOf(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil && got == want, err
}

// checksumOf reads a file, unless a Reading of it is trusted and it has not changed since.
func (f *Folder) checksumOf(ctx context.Context, name string) (string, error) {
	if trusted, ok := f.readings.Load(name); ok {
		info, err := f.store.Stat(ctx, name)
		if err != nil {
			return "", err
		}
		if reading := trusted.(Reading); reading.Stamp == info.Stamp {
			return reading.SHA256, nil
		}
	}

	checksum := NewChecksum()
	err := store.CopyTo(ctx, f.store, checksum, name)
	return checksum.Hex(), err
}

// Reading is the checksum that a file had when one process read it. It spares another process the reading.
type Reading struct {
	// Path is that of the file's entry in the manifest.
	Path string
	// IsPublished says that the file read was the one of an earlier output, and not the staged one.
	IsPublished bool `json:",omitzero"`
	// Stamp is the store's, from before the file was read.
	Stamp  string
	SHA256 string
}

func (f *Folder) locate(r Reading) string {
	if r.IsPublished {
		return f.publishedName(r.Path)
	}
	return f.PartStaged(r.Path)
}

// Read takes the checksums that a commit needs for an entry: of its staged file, and of any file that this will
// replace. It leaves out those that are missing.
func (f *Folder) Read(ctx context.Context, entry corpus.File) ([]Reading, error) {
	wanted := []Reading{{Path: entry.Path}}
	if isScratch := entry.Kind == ""; !isScratch {
		wanted = append(wanted, Reading{Path: entry.Path, IsPublished: true})
	}

	var readings []Reading
	for _, reading := range wanted {
		err := f.read(ctx, &reading)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		readings = append(readings, reading)
	}
	return readings, nil
}

func (f *Folder) read(ctx context.Context, r *Reading) error {
	name := f.locate(*r)
	info, err := f.store.Stat(ctx, name)
	if err != nil {
		return err
	}
	if info.Folder || info.Special { // The commit says what is wrong with those.
		return fs.ErrNotExist
	}
	r.Stamp = info.Stamp
	r.SHA256, err = f.checksumOf(ctx, name)
	return err
}

// Trust has the folder take the checksums of readings, for as long as their files keep their stamps.
func (f *Folder) Trust(readings []Reading) {
	for _, reading := range readings {
		f.readings.Store(f.locate(reading), reading)
	}
}
