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

// Local returns the Store of this machine's files.
func Local() Store { return local{} }

type local struct{}

func describe(info fs.FileInfo) Info {
	return Info{
		Name: info.Name(), Size: info.Size(), Folder: info.IsDir(), Special: !info.IsDir() && !info.Mode().IsRegular(),
		Stamp: fmt.Sprint(info.Size(), info.ModTime().UnixNano()),
	}
}

func (local) Stat(_ context.Context, name string) (Info, error) {
	info, err := os.Stat(name)
	if errors.Is(err, syscall.ENOTDIR) { // a name below a file
		err = &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
	}
	if err != nil {
		return Info{}, err
	}
	return describe(info), nil
}

func (local) List(_ context.Context, folder string) ([]Info, error) {
	entries, err := os.ReadDir(folder)
	infos := make([]Info, len(entries))
	for i, entry := range entries {
		info, err := os.Stat(filepath.Join(folder, entry.Name()))
		switch {
		case err == nil:
			infos[i] = describe(info)
		case entry.Type() == fs.ModeSymlink || errors.Is(err, fs.ErrNotExist):
			infos[i] = Info{Name: entry.Name(), Special: true}
		default:
			return nil, err
		}
	}
	return infos, err
}

func (local) Open(ctx context.Context, name string) (Reader, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	return reader{ctx, file}, nil
}

// reader ends a long read when the context does.
type reader struct {
	ctx  context.Context
	file *os.File
}

func (r reader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.file.Read(p)
}

func (r reader) ReadAt(p []byte, offset int64) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	if offset < 0 || offset+int64(len(p)) < 0 { // a damaged file's index points there, which is no failure of the store
		return 0, io.EOF
	}
	return r.file.ReadAt(p, offset)
}

func (r reader) Close() error { return r.file.Close() }

func makeParent(name string) error { return os.MkdirAll(filepath.Dir(name), 0o777) }

func (local) Create(ctx context.Context, name string, durable bool) (Writer, error) {
	if err := errors.Join(ctx.Err(), makeParent(name)); err != nil {
		return nil, err
	}
	// Not os.CreateTemp, whose files only their owner can read.
	temporary := filepath.Join(filepath.Dir(name), ".tmp-"+strconv.FormatUint(rand.Uint64(), 36))
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	return &writer{Writer: bufio.NewWriterSize(file, 64<<10), file: file, name: name, durable: durable}, nil
}

type writer struct {
	*bufio.Writer
	file    *os.File
	name    string
	durable bool
}

func (w *writer) Commit() error {
	err := w.Flush()
	if err == nil && w.durable {
		err = w.file.Sync()
	}
	if err := errors.Join(err, w.file.Close()); err != nil {
		return err
	}
	return os.Rename(w.file.Name(), w.name)
}

func (w *writer) Abort() {
	_ = w.file.Close()           // closed already after Commit
	_ = os.Remove(w.file.Name()) // and gone
}

func (local) Move(_ context.Context, from, to string) error {
	if _, err := os.Lstat(from); err != nil { // before a folder is made for it
		return err
	}
	if err := makeParent(to); err != nil {
		return err
	}
	return os.Rename(from, to)
}

func (local) Delete(_ context.Context, name string) error {
	info, err := os.Lstat(name)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if target, err := os.Stat(name); err == nil && target.IsDir() {
			return nil
		}
	}
	err = os.Remove(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrExist) { // the latter: a folder that is not empty
		return nil
	}
	return err
}

func (local) DeleteAll(_ context.Context, folder string) error { return os.RemoveAll(folder) }

func (local) Sync(_ context.Context, folder string) error {
	file, err := os.Open(folder)
	if err != nil {
		return err
	}
	defer file.Close()
	err = file.Sync()
	if runtime.GOOS == "windows" || errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil // not every file system can sync a folder
	}
	return err
}

func (local) Lock(_ context.Context, name string) (io.Closer, error) {
	if err := makeParent(name); err != nil {
		return nil, err
	}
	lock := flock.New(name)
	switch taken, err := lock.TryLock(); {
	case errors.Is(err, errors.ErrUnsupported): // some network file systems have no locks
		return lock, nil
	case errors.Is(err, fs.ErrNotExist), err == nil && !taken:
		return nil, ErrLocked
	case err != nil:
		return nil, err
	}
	// The last holder deletes the file. A lock on that one would keep nobody out.
	held, err := lock.Stat()
	if named, namedErr := os.Stat(name); err != nil || namedErr != nil || !os.SameFile(held, named) {
		return nil, errors.Join(ErrLocked, lock.Close())
	}
	return lock, nil
}

func (l local) Resolve(name string) (absolute, target string) {
	absolute, err := filepath.Abs(name)
	if err != nil {
		absolute = name
	}
	target, err = filepath.EvalSymlinks(absolute)
	if parent := filepath.Dir(absolute); err != nil && parent != absolute {
		_, target = l.Resolve(parent)
		target = filepath.Join(target, filepath.Base(absolute))
	}
	return filepath.ToSlash(absolute), filepath.ToSlash(target)
}
