// Package storetest changes the file operations of a job under test: it makes them fail, or skips their syncs.
package storetest

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/babizoo/babizoo/internal/base/store"
)

const (
	// shortStride is the distance between the operations that fail under -short.
	shortStride = 7
	// middleWrite is the number of the write that stands for the middle of a file.
	middleWrite = 20
)

// EachFailure calls run once for each file operation of a job, with a context in which that operation fails.
// It does so twice: with only that operation failing, and with all later ones failing too, as if the process had
// been killed. With -short it tries every seventh operation. run gets a name for the failure, to use in its messages.
//
// The last call of each round has no failure, since it is how EachFailure learns that no operation is left.
// As under WithoutSync, nothing is synced and only local files can be reached.
func EachFailure(t *testing.T, run func(ctx context.Context, failure string)) {
	t.Helper()
	stride := int64(1)
	if testing.Short() {
		stride = shortStride
	}

	for _, permanent := range []bool{false, true} {
		for n := int64(1); ; n += stride {
			s := &failing{Store: unsynced{Store: store.Local()}, failAt: n, permanent: permanent}
			run(store.Override(t.Context(), s), fmt.Sprintf("operation %d (permanent: %t)", n, permanent))

			operations := s.operations.Load()
			if operations == 0 {
				t.Fatal("the job did not use the store of its context")
			}
			if operations < n {
				break
			}
		}
	}
}

// failing is a store whose operation number failAt, counting from 1, fails as on a full disk.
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
		return &fs.PathError{Op: "test", Path: name, Err: syscall.ENOSPC}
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

func (f *failing) Lock(ctx context.Context, name string) (io.Closer, error) {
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

// failingReader counts a file's first read as an operation. If that fails, so do all later reads.
type failingReader struct {
	store.Reader
	store *failing
	name  string
	first sync.Once
	err   error
}

func (r *failingReader) check() error {
	r.first.Do(func() { r.err = r.store.next(r.name) })
	return r.err
}

func (r *failingReader) Read(p []byte) (int, error) {
	if err := r.check(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

func (r *failingReader) ReadAt(p []byte, offset int64) (int, error) {
	if err := r.check(); err != nil {
		return 0, err
	}
	return r.Reader.ReadAt(p, offset)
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
