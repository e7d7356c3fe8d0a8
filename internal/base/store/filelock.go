package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"syscall"

	"github.com/gofrs/flock"
)

// fileLock is the Lock of a disk. The system ends it with the process.
type fileLock struct {
	flock       *flock.Flock
	unsupported bool
}

func (local) Lock(_ context.Context, name string) (Lock, error) {
	if err := makeParent(name); err != nil {
		return nil, err
	}
	lock := flock.New(name)
	taken, err := lock.TryLock()
	return newFileLock(lock, taken, err)
}

// newFileLock interprets the results of TryLock.
func newFileLock(lock *flock.Flock, taken bool, err error) (Lock, error) {
	switch {
	case errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.ENOLCK): // as on NFS without its lock daemon
		return fileLock{flock: lock, unsupported: true}, nil
	case errors.Is(err, fs.ErrNotExist): // the holder has just deleted the folder
		return nil, ErrLocked
	case err != nil:
		return nil, err
	case !taken:
		return nil, ErrLocked
	}

	// A holder deletes the file before it lets go. If that happened after the file was opened here, the lock is on a
	// file without a name, and keeps nobody out.
	if !isStillNamed(lock) {
		return nil, errors.Join(ErrLocked, lock.Close())
	}
	return fileLock{flock: lock}, nil
}

// isStillNamed reports whether the lock's name leads to the file that is locked.
func isStillNamed(lock *flock.Flock) bool {
	locked, err := lock.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(lock.Path())
	return err == nil && os.SameFile(locked, named)
}

func (fileLock) Check(context.Context) error {
	return nil
}

func (l fileLock) Weakness() string {
	if l.unsupported {
		return "the file system has no locks"
	}
	return ""
}

func (l fileLock) Close() error {
	removeErr := ignoreMissing(os.Remove(l.flock.Path()))
	return errors.Join(removeErr, l.flock.Close())
}
