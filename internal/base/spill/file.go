package spill

import (
	"io"
	"os"
)

// file is a temporary file that only grows. Where the system allows, it has no name, so that not even a
// kill leaves it behind.
type file struct {
	os    *os.File
	size  int64
	named bool
}

type stretch struct{ from, to int64 }

func newFile() (*file, error) {
	f, err := os.CreateTemp("", "babizoo-")
	if err != nil {
		return nil, err
	}
	return &file{os: f, named: os.Remove(f.Name()) != nil}, nil
}

func (f *file) Write(p []byte) (int, error) {
	n, err := f.os.Write(p)
	f.size += int64(n)
	return n, err
}

func (f *file) section(s stretch) io.Reader { return io.NewSectionReader(f.os, s.from, s.to-s.from) }

func (f *file) close() {
	if f == nil {
		return
	}
	if f.os.Close(); f.named {
		os.RemoveAll(f.os.Name())
	}
}
