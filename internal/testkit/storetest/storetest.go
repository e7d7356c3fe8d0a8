// Package storetest changes the file operations of a job under test: it makes them fail, or skips their syncs.
package storetest

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"math/bits"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/babizoo/babizoo/internal/base/store"
)

// ErrInjected is the cause of every failure that EachFailure makes: a full disk.
const ErrInjected = syscall.ENOSPC

const (
	// shortStride is the distance between the operations that fail under -short.
	shortStride = 7
	// middleWrite is the number of the write that stands for the middle of a file.
	middleWrite = 20
)

// EachFailure calls run once for each file operation of a job, with a context in which that operation fails.
// If the job goes on to further operations, run is called once more with all of those failing too, as if the process
// had been killed. With -short only every seventh operation is tried. run gets a name for the failure, to use in its
// messages.
//
// The last call has no failure, since it is how EachFailure learns that no operation is left.
// As under WithoutSync, nothing is synced and only local files can be reached.
func EachFailure(t *testing.T, run func(ctx context.Context, failure string)) {
	t.Helper()
	stride := int64(1)
	if testing.Short() {
		stride = shortStride
	}

	// try runs the job with its operation n failing, and returns how many operations it made.
	try := func(n int64, permanent bool) int64 {
		s := &failing{Store: unsynced{Store: store.Local()}, failAt: n, permanent: permanent}
		run(store.Override(t.Context(), s), fmt.Sprintf("operation %d (permanent: %t)", n, permanent))
		return s.operations.Load()
	}

	for n := int64(1); ; n += stride {
		operations := try(n, false)
		if operations == 0 {
			t.Fatal("the job did not use the store of its context")
		}
		if operations < n {
			return
		}
		if operations > n {
			try(n, true)
		}
	}
}

// failing is a store whose operation number failAt, counting from 1, fails with ErrInjected.
type failing struct {
	store.Store
	failAt     int64
	permanent  bool // all later operations fail too
	operations atomic.Int64
}

// next counts an operation, and returns its error if it is to fail.
func (f *failing) next(name string) error {
	n := f.operations.Add(1)
	stillFailing := f.permanent && n > f.failAt
	if n == f.failAt || stillFailing {
		return &fs.PathError{Op: "test", Path: name, Err: ErrInjected}
	}
	return nil
}

func (f *failing) Stat(ctx context.Context, name string) (store.Info, error) {
	if err := f.next(name); err != nil {
		return store.Info{}, err
	}
	return f.Store.Stat(ctx, name)
}

func (f *failing) List(ctx context.Context, name string) ([]store.Info, error) {
	if err := f.next(name); err != nil {
		return nil, err
	}
	return f.Store.List(ctx, name)
}

func (f *failing) OpenRange(ctx context.Context, name string, offset, length int64) (io.ReadCloser, error) {
	if err := f.next(name); err != nil {
		return nil, err
	}
	return f.Store.OpenRange(ctx, name, offset, length)
}

func (f *failing) Open(ctx context.Context, name string) (store.Reader, error) {
	if err := f.next(name); err != nil {
		return nil, err
	}
	r, err := f.Store.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	return &failingReader{Reader: r, store: f, name: name}, nil
}

func (f *failing) Lock(ctx context.Context, name string) (store.Lock, error) {
	if err := f.next(name); err != nil {
		return nil, err
	}
	return f.Store.Lock(ctx, name)
}

func (f *failing) Create(ctx context.Context, name string, durable bool) (store.Writer, error) {
	if err := f.next(name); err != nil {
		return nil, err
	}
	w, err := f.Store.Create(ctx, name, durable)
	if err != nil {
		return nil, err
	}
	return &failingWriter{Writer: w, store: f, name: name}, nil
}

func (f *failing) Move(ctx context.Context, from, to string) error {
	if err := f.next(from); err != nil {
		return err
	}
	return f.Store.Move(ctx, from, to)
}

func (f *failing) Delete(ctx context.Context, name string) error {
	if err := f.next(name); err != nil {
		return err
	}
	return f.Store.Delete(ctx, name)
}

func (f *failing) CheckMove(ctx context.Context, fromFolder, toFolder string) error {
	if err := f.next(toFolder); err != nil {
		return err
	}
	return f.Store.CheckMove(ctx, fromFolder, toFolder)
}

func (f *failing) DeleteIfEmpty(ctx context.Context, name string) error {
	if err := f.next(name); err != nil {
		return err
	}
	return f.Store.DeleteIfEmpty(ctx, name)
}

func (f *failing) DeleteAll(ctx context.Context, name string) error {
	if err := f.next(name); err != nil {
		return err
	}
	return f.Store.DeleteAll(ctx, name)
}

func (f *failing) Sync(ctx context.Context, name string) error {
	if err := f.next(name); err != nil {
		return err
	}
	return f.Store.Sync(ctx, name)
}

// failingReader lets a file fail before its first byte, and in the middle of some of its reads. A read that breaks
// off looks much like a file that is cut short, so this is where a job may wrongly blame the data.
type failingReader struct {
	store.Reader
	store *failing
	name  string

	mutex sync.Mutex // ReadAt may be called from several goroutines.
	reads uint
	err   error // Once a read has failed, so do all later ones.
}

func (r *failingReader) Read(p []byte) (int, error) {
	return r.read(func() (int, error) { return r.Reader.Read(p) })
}

func (r *failingReader) ReadAt(p []byte, offset int64) (int, error) {
	return r.read(func() (int, error) { return r.Reader.ReadAt(p, offset) })
}

func (r *failingReader) read(realRead func() (int, error)) (int, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()

	r.reads++
	if r.reads == 1 {
		r.err = r.store.next(r.name)
	}
	if r.err != nil {
		return 0, r.err
	}

	// A Parquet file takes a read for each of its many columns, so only the reads 1, 2, 4, 8 and so on count.
	n, err := realRead()
	isPowerOfTwo := bits.OnesCount(r.reads) == 1
	if n == 0 || !isPowerOfTwo {
		return n, err
	}
	r.err = r.store.next(r.name)
	if r.err != nil {
		return n / 2, r.err
	}
	return n, err
}

// failingWriter counts a file's first write, one in its middle, and its commit as operations.
type failingWriter struct {
	store.Writer
	store  *failing
	name   string
	writes int
}

func (w *failingWriter) Write(p []byte) (int, error) {
	w.writes++
	if w.writes == 1 || w.writes == middleWrite {
		if err := w.store.next(w.name); err != nil {
			return 0, err
		}
	}
	return w.Writer.Write(p)
}

func (w *failingWriter) Commit() error {
	if err := w.store.next(w.name); err != nil {
		return err
	}
	return w.Writer.Commit()
}
