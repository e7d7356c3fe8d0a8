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
)

const writeBufferBytes = 64 << 10

// TemporaryPrefix starts the name that a file on a disk has while it is being written.
const TemporaryPrefix = ".tmp-"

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

func (l local) OpenRange(ctx context.Context, name string, offset, length int64) (io.ReadCloser, error) {
	file, err := l.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	return newSection(file, offset, length), nil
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
	temporary := filepath.Join(filepath.Dir(name), TemporaryPrefix+strconv.FormatUint(rand.Uint64(), 36))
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

// probeName is that of the file which CheckMove moves. It is always the same, so that one left by a kill is replaced.
const probeName = ".babizoo-probe"

// CheckMove tries it, since only that shows all of permissions, mounts and quotas.
func (local) CheckMove(_ context.Context, fromFolder, toFolder string) error {
	toFolder = nearestExisting(toFolder)
	from := filepath.Join(fromFolder, probeName)
	to := filepath.Join(toFolder, probeName)
	if err := os.WriteFile(from, nil, 0o666); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		_ = os.Remove(from)
		return &fs.PathError{Op: "move files to", Path: toFolder, Err: errors.Unwrap(err)}
	}
	return os.Remove(to)
}

// nearestExisting returns the name itself or the nearest one above it that exists, if only as a link to nothing.
func nearestExisting(name string) string {
	for {
		_, err := os.Lstat(name)
		parent := filepath.Dir(name)
		if err == nil || parent == name {
			return name
		}
		name = parent
	}
}

func (local) Delete(_ context.Context, name string) error {
	// os.Remove would take an empty folder too, and a link to any folder.
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return nil
	}
	return ignoreMissing(os.Remove(name))
}

func (local) DeleteIfEmpty(_ context.Context, folder string) error {
	info, err := os.Lstat(folder)
	if err != nil || !info.IsDir() {
		return ignoreMissing(err)
	}
	err = os.Remove(folder)
	isMountPoint := errors.Is(err, syscall.EBUSY)
	isNotEmpty := errors.Is(err, fs.ErrExist)
	if isMountPoint || isNotEmpty {
		return nil
	}
	return ignoreMissing(err)
}

// ignoreMissing returns nil for the errors that say that a name does not exist.
func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	return err
}

func (local) DeleteAll(_ context.Context, folder string) error {
	return ignoreMissing(os.RemoveAll(folder))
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
