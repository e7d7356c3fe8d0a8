package store

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"

	"github.com/gofrs/flock"
)

const writeBufferBytes = 64 << 10

// Local returns the Store of this machine's files.
func Local() Store {
	return local{}
}

type local struct{}

func localInfo(info fs.FileInfo) Info {
	return Info{
		Name:    info.Name(),
		Size:    info.Size(),
		Folder:  info.IsDir(),
		Stamp:   fmt.Sprint(info.Size(), info.ModTime().UnixNano()),
		Special: !info.IsDir() && !info.Mode().IsRegular(),
	}
}

func (local) Stat(_ context.Context, name string) (Info, error) {
	info, err := os.Stat(name)
	if errors.Is(err, syscall.ENOTDIR) { // a name below a file, such as notes.txt/a
		return Info{}, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
	}
	if err != nil {
		return Info{}, err
	}
	return localInfo(info), nil
}

func (local) List(_ context.Context, folder string) ([]Info, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}

	infos := make([]Info, len(entries))
	for i, entry := range entries {
		info, err := os.Stat(filepath.Join(folder, entry.Name()))
		switch {
		case err == nil:
			infos[i] = localInfo(info)
		case entry.Type() == fs.ModeSymlink || errors.Is(err, fs.ErrNotExist):
			// It is a link that leads nowhere, or a file that was deleted a moment ago.
			infos[i] = Info{Name: entry.Name(), Special: true}
		default:
			return nil, err
		}
	}
	return infos, nil
}

func (local) Open(ctx context.Context, name string) (Reader, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	return fileReader{ctx: ctx, file: file}, nil
}

// fileReader checks its context before each read, so that cancelling a job stops the reading of a large file.
type fileReader struct {
	ctx  context.Context
	file *os.File
}

func (r fileReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.file.Read(p)
}

func (r fileReader) ReadAt(p []byte, offset int64) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	// The index of a damaged file can hold any offset. The system's error for an impossible one would be reported as
	// a failure of the disk, when it is the data that is wrong.
	overflows := offset+int64(len(p)) < 0
	if offset < 0 || overflows {
		return 0, io.EOF
	}
	return r.file.ReadAt(p, offset)
}

func (r fileReader) Close() error {
	return r.file.Close()
}

func makeParent(name string) error {
	return os.MkdirAll(filepath.Dir(name), 0o777)
}

func (local) Create(ctx context.Context, name string, durable bool) (Writer, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := makeParent(name); err != nil {
		return nil, err
	}

	// This does not use os.CreateTemp, whose files only their owner can read.
	temporary := filepath.Join(filepath.Dir(name), ".tmp-"+strconv.FormatUint(rand.Uint64(), 36))
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	return &fileWriter{
		Writer:    bufio.NewWriterSize(file, writeBufferBytes),
		temporary: file,
		name:      name,
		durable:   durable,
	}, nil
}

// fileWriter writes a temporary file, which Commit renames.
type fileWriter struct {
	*bufio.Writer
	temporary *os.File
	name      string
	durable   bool
}

func (w *fileWriter) Commit() error {
	flushErr := w.flushToDisk()
	closeErr := w.temporary.Close()
	if err := errors.Join(flushErr, closeErr); err != nil {
		return err
	}
	return os.Rename(w.temporary.Name(), w.name)
}

func (w *fileWriter) flushToDisk() error {
	if err := w.Flush(); err != nil {
		return err
	}
	if !w.durable {
		return nil
	}
	return w.temporary.Sync()
}

func (w *fileWriter) Abort() {
	// After Commit both calls fail, since the temporary file is closed and gone.
	_ = w.temporary.Close()
	_ = os.Remove(w.temporary.Name())
}

func (local) Move(_ context.Context, from, to string) error {
	// A missing file must not leave an empty folder at its destination.
	if _, err := os.Lstat(from); err != nil {
		return err
	}
	if err := makeParent(to); err != nil {
		return err
	}
	return os.Rename(from, to)
}

func (local) Delete(_ context.Context, name string) error {
	// os.Remove would delete such a link even if the folder behind it is not empty.
	if isLinkToFolder(name) {
		return nil
	}
	err := os.Remove(name)
	folderNotEmpty := errors.Is(err, fs.ErrExist)
	if folderNotEmpty || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func isLinkToFolder(name string) bool {
	link, err := os.Lstat(name)
	if err != nil || link.Mode()&fs.ModeSymlink == 0 {
		return false
	}
	target, err := os.Stat(name)
	return err == nil && target.IsDir()
}

func (local) DeleteAll(_ context.Context, folder string) error {
	return os.RemoveAll(folder)
}

func (local) Sync(_ context.Context, folder string) error {
	file, err := os.Open(folder)
	if err != nil {
		return err
	}
	defer file.Close()

	// Not every file system can sync a folder.
	err = file.Sync()
	unsupported := errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported)
	if unsupported || runtime.GOOS == "windows" {
		return nil
	}
	return err
}

func (local) Lock(_ context.Context, name string) (io.Closer, error) {
	if err := makeParent(name); err != nil {
		return nil, err
	}

	lock := flock.New(name)
	taken, err := lock.TryLock()
	switch {
	case errors.Is(err, errors.ErrUnsupported): // some network file systems have no locks
		return lock, nil
	case errors.Is(err, fs.ErrNotExist): // the holder has just deleted the folder
		return nil, ErrLocked
	case err != nil:
		return nil, err
	case !taken:
		return nil, ErrLocked
	}

	// A holder deletes the file before it lets go. If that happened after the file was opened here, the lock is on a
	// file without a name, and keeps nobody out.
	if !isStillNamed(lock, name) {
		return nil, errors.Join(ErrLocked, lock.Close())
	}
	return lock, nil
}

// isStillNamed reports whether name leads to the file that is locked.
func isStillNamed(lock *flock.Flock, name string) bool {
	locked, err := lock.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(name)
	return err == nil && os.SameFile(locked, named)
}

func (local) Resolve(name string) (absolute, target string) {
	absolute, err := filepath.Abs(name)
	if err != nil {
		absolute = name
	}
	return filepath.ToSlash(absolute), filepath.ToSlash(followLinks(absolute))
}

// followLinks follows the links in the longest part of a path that exists, and appends the rest as it is.
func followLinks(name string) string {
	target, err := filepath.EvalSymlinks(name)
	parent := filepath.Dir(name)
	if err == nil || parent == name {
		return target
	}
	return filepath.Join(followLinks(parent), filepath.Base(name))
}
