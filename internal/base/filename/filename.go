// Package filename reads what the path of a data file says about it: its split, its subset and its shard number.
// It is the one place that knows how people and tools write these. Paths have forward slashes.
package filename

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// separators divide a name into words.
const separators = "-_. "

// knownExtensions matches the extensions of data files and archives at the end of a name, as in ".jsonl.gz" and
// ".snappy.parquet".
var knownExtensions = regexp.MustCompile(
	`(?i)(\.(txt|tsv|jsonl?|ndjson|(snappy\.|zstd\.|lz4\.)?parquet|tar|tgz|zip|7z|gz|zst|bz2))+$`)

// Stem returns the base name of a text file, in lower case and without its extension. It returns "" for other files,
// so that "qa1_train.txt.lengths" is not taken for the data.
func Stem(file string) string {
	return StemOf(file, ".txt", ".tsv")
}

// StemOf is like Stem, for a file that has one of the given lower-case extensions, or none.
func StemOf(file string, extensions ...string) string {
	base := strings.ToLower(path.Base(file))
	extension := path.Ext(base)
	if extension != "" && !slices.Contains(extensions, extension) {
		return ""
	}
	return strings.TrimSuffix(base, extension)
}

// Folder returns the name of the folder that holds the file, in lower case. If the folder is an archive, its name
// loses the extension, as it does when the archive is unpacked.
func Folder(file string) string {
	return strings.ToLower(bareName(path.Dir(file)))
}

// bareName returns the base name without the known extensions.
func bareName(file string) string {
	return knownExtensions.ReplaceAllString(path.Base(file), "")
}

// Safe puts an underscore in place of a leading dot, and of each character that could mean something in a path, a
// glob pattern or a Hugging Face config name.
func Safe(name string) string {
	name = strings.Map(safeRune, name)
	if rest, isHidden := strings.CutPrefix(name, "."); isHidden {
		return "_" + rest
	}
	return name
}

func safeRune(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || strings.ContainsRune("_-.=+", r) {
		return r
	}
	return '_'
}
