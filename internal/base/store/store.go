// Package store reads and writes files, on this machine and in S3 and GCS buckets, through one interface. The
// interface has only operations that an object store can do too: for example, a file cannot be appended to.
package store

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/babizoo/babizoo/internal/base/fault"
)

// Store holds files under names whose parts are joined by forward slashes. An error for a missing
// file matches fs.ErrNotExist.
type Store interface {
	// Stat describes a file or a folder.
	Stat(ctx context.Context, name string) (Info, error)
	// List returns what is directly in a folder, sorted by name. In a bucket, a file and a folder can share a name.
	List(ctx context.Context, folder string) ([]Info, error)
	// Open opens a file for reading. Reads can fail once ctx is done.
	Open(ctx context.Context, name string) (Reader, error)
	// OpenRange opens a stretch of a file, which ends early if the file does. Unlike Open, it fetches no byte beyond
	// that. The length must be above 0.
	OpenRange(ctx context.Context, name string, offset, length int64) (io.ReadCloser, error)
	// Create starts a file, which appears whole at Commit or not at all. A durable one also
	// survives a loss of power.
	Create(ctx context.Context, name string, durable bool) (Writer, error)
	// Move renames a file, and replaces any file that has the new name.
	Move(ctx context.Context, from, to string) error
	// CheckMove returns the error that a Move from one folder to another would end in. The second folder need not
	// exist. It changes nothing.
	CheckMove(ctx context.Context, fromFolder, toFolder string) error
	// Delete removes a file, and does nothing to any other name.
	Delete(ctx context.Context, name string) error
	// DeleteIfEmpty removes an empty folder, and does nothing to any other name.
	DeleteIfEmpty(ctx context.Context, folder string) error
	// DeleteAll removes a folder with all that it holds.
	DeleteAll(ctx context.Context, folder string) error
	// Sync makes the changes to a folder's entries survive a loss of power.
	Sync(ctx context.Context, folder string) error
	// Lock takes a lock that ends with the process or soon after it, or fails with ErrLocked. The lock's files have
	// names that start with the given one.
	Lock(ctx context.Context, name string) (Lock, error)
	// Resolve returns a name's absolute form, and its target: the same with all links followed. The name need not
	// exist.
	Resolve(name string) (absolute, target string)
}

// Lock keeps other processes out.
type Lock interface {
	// Check fails if the lock may have passed to another process. Call it before each change that must be the
	// holder's alone. It is cheap.
	Check(ctx context.Context) error
	// Weakness says why the lock may fail to keep others out, or is "".
	Weakness() string
	// Close gives the lock up, and deletes its file.
	Close() error
}

// ErrLocked says that someone else holds a lock.
var ErrLocked = errors.New("locked by another process")

// Info describes a file or a folder. Links are followed.
type Info struct {
	Name   string // the last part only
	Size   int64
	Folder bool
	// Stamp changes when the file does.
	Stamp string
	// Special marks what cannot be read by range: a pipe, a device, or a link that leads nowhere.
	Special bool
}

// Reader reads a file from its start, or by range.
type Reader interface {
	io.ReadCloser
	io.ReaderAt
}

// Writer writes a file.
type Writer interface {
	io.Writer
	// Commit ends the file, and gives it its name.
	Commit() error
	// Abort discards the file. After Commit it does nothing, so it can be deferred.
	Abort()
}

// ReadFile returns the content of a small file.
func ReadFile(ctx context.Context, s Store, name string) ([]byte, error) {
	r, err := s.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

// ReadRange returns the content of what OpenRange opens.
func ReadRange(ctx context.Context, s Store, name string, offset, length int64) ([]byte, error) {
	r, err := s.OpenRange(ctx, name, offset, length)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

// section is the result of OpenRange: a stretch of an open file.
type section struct {
	*io.SectionReader
	io.Closer
}

func newSection(file Reader, offset, length int64) section {
	return section{SectionReader: io.NewSectionReader(file, offset, length), Closer: file}
}

// maxPipeMiB limits what ReadLimited takes from a pipe or a device, whose size it learns only by reading.
const maxPipeMiB = 128

// ReadLimited is ReadFile for a file of the user's. If that is too large, or a folder, the error is a usage error.
func ReadLimited(ctx context.Context, s Store, name string, maxMiB int) ([]byte, error) {
	info, err := s.Stat(ctx, name)
	if err != nil {
		return nil, err
	}
	if info.Folder {
		return nil, fault.Usagef("%s is a folder, not a file", name)
	}
	if info.Special {
		maxMiB = min(maxMiB, maxPipeMiB)
	}
	maxBytes := int64(maxMiB) << 20
	tooLarge := fault.Usagef("%s is larger than the limit of %d MiB", name, maxMiB)
	if info.Size > maxBytes {
		return nil, tooLarge
	}

	in, err := s.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	content, err := io.ReadAll(io.LimitReader(in, maxBytes+1))
	if int64(len(content)) > maxBytes {
		return nil, tooLarge
	}
	return content, err
}

// CopyTo writes the content of a file to out.
func CopyTo(ctx context.Context, s Store, out io.Writer, name string) error {
	in, err := s.Open(ctx, name)
	if err != nil {
		return err
	}
	defer in.Close()
	_, err = io.Copy(out, in)
	return err
}

// Exists reports whether there is a file or a folder of that name.
func Exists(ctx context.Context, s Store, name string) (bool, error) {
	_, err := s.Stat(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// Put creates a file with what fill writes. If fill fails, no file is left.
func Put(ctx context.Context, s Store, name string, durable bool, fill func(io.Writer) error) error {
	w, err := s.Create(ctx, name, durable)
	if err != nil {
		return err
	}
	defer w.Abort()
	if err := fill(w); err != nil {
		return err
	}
	return w.Commit()
}

// WriteFile creates a durable file with the given content.
func WriteFile(ctx context.Context, s Store, name string, content []byte) error {
	return Put(ctx, s, name, true, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}
