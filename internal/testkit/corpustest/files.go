package corpustest

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Files holds the contents of files by their paths, which have forward slashes.
type Files map[string]string

// Load reads all files of a file system.
func Load(t testing.TB, files fs.FS) Files {
	t.Helper()
	all := Files{}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		all[name] = string(content)
		return err
	})
	Must(t, err)
	return all
}

// Write puts the files in a new folder named "data", and returns its path.
func (f Files) Write(t testing.TB) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "data")
	f.WriteAs(t, folder)
	return folder
}

// WriteAs puts the files in a folder, which must not exist yet.
func (f Files) WriteAs(t testing.TB, folder string) {
	t.Helper()
	Must(t, os.Mkdir(folder, 0o777))
	for name, content := range f {
		path := filepath.Join(folder, name)
		Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		Must(t, os.WriteFile(path, []byte(content), 0o666))
	}
}

// Fields returns the lines of an input file without blank lines, and without the spaces around each tab-separated
// field. A file that was read and written back must give the same lines as its original.
func Fields(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		for i, field := range fields {
			fields[i] = strings.Trim(field, " ")
		}

		trimmed := strings.Join(fields, "\t")
		if trimmed != "" {
			lines = append(lines, trimmed)
		}
	}
	return lines
}
