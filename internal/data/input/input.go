// Package input finds the files in what the user names: files, folders, archives and standard input.
//
// It works in three steps. List walks the folders. Unpack opens one of the listed files, and yields every file
// that is packed in it. Decode makes one of those plain UTF-8 that can be read by range. Whatever is not a file of
// its own on a disk or in a bucket, such as an archive's member, is copied to a folder called the spool.
package input

import (
	"context"
	"io"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/unified"
)

// File is a file, a member of an archive, or a whole corpus.
type File struct {
	// Name is for outputs, so it holds nothing of this machine. It is the path below the folder that was named,
	// or else the base name, followed by ":member" for each archive.
	Name string
	// OwnPath is Name with archives as folders. A name may hold a colon of its own, as a time of day does.
	OwnPath string
	// Shown is for messages. It is like Name, but starts with the path as the user gave it.
	Shown string
	// Path is for adapters. It is absolute, has archives as folders, and lacks a suffix such as ".gz".
	Path string
	// Input is the position, among the names that List was given, of the one that led to the file.
	Input int
	// Direct says that the user named this very file.
	Direct bool
	// Location is where its unpacked bytes are in the store. It is empty for a member that was not wanted.
	Location string
	// Rows is set for a Parquet file. It is the location of a copy as JSONL, with a line for each row.
	Rows string
	// IsOtherTable marks a Parquet file that lacks the columns of our records. Its Rows are set only if it is still
	// Readable after the loop over Unpack has seen it.
	IsOtherTable bool

	// MaxLineBytes, if the loop over Unpack sets it, makes a longer line a Fault before the file is unpacked whole.
	MaxLineBytes int

	// Ignored says why the file is not to be read, or is empty.
	Ignored string
	// Fault is what makes the file unreadable, or nil.
	Fault *unified.Finding
	// Corpus is set for a folder that is a corpus.
	Corpus *corpus.Corpus
}

// Readable reports whether f is a single file that is neither ignored nor faulty.
func (f *File) Readable() bool {
	return f.Ignored == "" && f.Fault == nil && f.Corpus == nil
}

// Errorf returns a finding about the whole file.
func (f *File) Errorf(rule, format string, args ...any) *unified.Finding {
	return findings.InFile(f.Shown, rule, format, args...)
}

// Finder finds files. Its methods may be called concurrently.
type Finder struct {
	Store store.Store
	// Spool is the folder for what must be unpacked or decoded.
	Spool string
	// Output is a folder not to look into, or empty.
	Output string
	// Stdin is what the name "-" reads.
	Stdin io.Reader
	// MaxExpansion is how many times its size a file may unpack to; 0 means DefaultMaxExpansion.
	MaxExpansion int

	spooled  atomic.Int64 // the number of files in the spool
	borrowed atomic.Int64 // what the files have taken of spareBytes
}

// Find lists and unpacks one input, and returns the files in it that are not ignored. It leaves a corpus out.
// A damaged archive is returned as one file with a Fault.
func (f *Finder) Find(ctx context.Context, name string) ([]*File, error) {
	listed, err := f.List(ctx, []string{name})
	if err != nil {
		return nil, err
	}

	var files []*File
	for _, file := range listed {
		unpacked, err := f.unpackAll(ctx, file)
		if err != nil {
			return nil, err
		}
		files = append(files, unpacked...)
	}
	return slices.DeleteFunc(files, func(file *File) bool { return file.Ignored != "" || file.Corpus != nil }), nil
}

func (f *Finder) unpackAll(ctx context.Context, listed *File) ([]*File, error) {
	var files []*File
	for entry, err := range f.Unpack(ctx, listed) {
		if damage := findings.As(err); damage != nil {
			listed.Fault = damage
			return []*File{listed}, nil
		}
		if err != nil {
			return nil, err
		}
		files = append(files, entry.File)
	}
	return files, nil
}

// spool stores what fill writes, and returns its location.
func (f *Finder) spool(ctx context.Context, fill func(io.Writer) error) (string, error) {
	location := f.NewSpoolLocation()
	return location, store.Put(ctx, f.Store, location, false, fill)
}

// NewSpoolLocation returns a location in the spool that no other file has.
func (f *Finder) NewSpoolLocation() string {
	return store.Join(f.Spool, strconv.FormatInt(f.spooled.Add(1), 10))
}
