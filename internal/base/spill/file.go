package spill

import (
	"io"
	"os"
)

// bufferBytes is how much is written to a file at a time.
const bufferBytes = 64 << 10

// tempFile is a temporary file that only grows.
type tempFile struct {
	file    *os.File
	size    int64
	hasName bool // whether close must still remove it
}

// byteRange is a stretch of a tempFile. The end is exclusive.
type byteRange struct {
	start int64
	end   int64
}

// newTempFile removes the file's name at once, so that not even a killed process leaves the file behind. Windows does
// not allow that while the file is open.
func newTempFile(folder string) (*tempFile, error) {
	if folder != "" {
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return nil, err
		}
	}
	file, err := os.CreateTemp(folder, "babizoo-")
	if err != nil {
		return nil, err
	}
	removeErr := os.Remove(file.Name())
	return &tempFile{file: file, hasName: removeErr != nil}, nil
}

// Write appends to the file.
func (f *tempFile) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	f.size += int64(n)
	return n, err
}

// reader returns a reader of the range. Any number of them can be used at once, and while the file grows.
func (f *tempFile) reader(r byteRange) io.Reader {
	return io.NewSectionReader(f.file, r.start, r.end-r.start)
}

// close frees the file. A nil file is ignored.
func (f *tempFile) close() {
	if f == nil {
		return
	}
	f.file.Close()
	if f.hasName {
		os.RemoveAll(f.file.Name())
	}
}
