package store

import (
	"io/fs"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/gofrs/flock"
)

func TestAFileSystemWithoutLocksGivesAWeakLock(t *testing.T) {
	for _, cause := range []error{syscall.ENOLCK, syscall.ENOSYS} {
		t.Run(cause.Error(), func(t *testing.T) {
			file := flock.New(filepath.Join(t.TempDir(), "lock"))
			lock, err := newFileLock(file, false, &fs.PathError{Op: "flock", Err: cause})
			if err != nil {
				t.Fatal(err)
			}
			if lock.Weakness() == "" {
				t.Error("the lock does not say that it is weak")
			}
			if err := lock.Close(); err != nil {
				t.Error(err)
			}
		})
	}
}
