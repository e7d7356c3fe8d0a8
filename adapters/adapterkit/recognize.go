package adapterkit

import (
	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/internal/data/scan"
)

// Sample returns the first few hundred lines of a file's head, cut into fields as a Parser would get them in the
// given layout. Blank lines are left out.
//
// In the layouts Numbered and Episodes, lines without an ID are left out too. If there are more of those than a title
// above the data would explain, the file is not of that layout, and Sample returns nil. The sample is longer where it
// takes more lines to reach the first tab.
func Sample(head []byte, layout adapters.Layout) []adapters.Line {
	return scan.Sample(head, layout)
}

// Mostly reports whether there are lines and at least nine in ten of them fit. A file with a few bad lines should
// be recognized and get an error for each, and not be passed over.
func Mostly(lines []adapters.Line, fits func(adapters.Line) bool) bool {
	const linesPerMisfit = 10

	misfits := 0
	for _, line := range lines {
		if !fits(line) {
			misfits++
		}
	}
	return len(lines) > 0 && misfits*linesPerMisfit <= len(lines)
}

// FileStem returns the file's name in lower case and without its extension, provided that it has one of the given
// extensions or none. Otherwise it returns "", so that "qa1_train.txt.lengths" is not taken for the data.
//
// Extensions are given in lower case and with their dot. The default is those of plain text: ".txt" and ".tsv".
func FileStem(path string, extensions ...string) string {
	if len(extensions) == 0 {
		return filename.Stem(path)
	}
	return filename.StemOf(path, extensions...)
}

// FolderName returns the name of the folder that holds the file, in lower case. An archive counts as the folder that
// it would be unpacked into: the folder of "/data/Quiz.tar.gz/train.txt" is "quiz".
func FolderName(path string) string {
	return filename.Folder(path)
}

// SplitName returns "train", "validation" or "test" for a word that names that split, such as "trn", "dev" or
// "Testing". For any other word it returns "".
func SplitName(word string) string {
	return filename.SplitName(word)
}

// FileSplit returns the split that a word of the file's name gives, or else the one that its folder's name gives.
// It returns "" if neither gives one, or if the file's name gives two.
//
// A Match gets this split by default. An adapter needs FileSplit only to put the split in a resource's name.
func FileSplit(path string) string {
	return filename.Split(path)
}

// FileSubset returns the file's name without its extension, its split and a shard's number: "shop" for "shop_dev.txt".
// If that leaves nothing, it returns the folder's name. The result is safe in the sense of SafeName, and never empty.
func FileSubset(path string) string {
	mayBeShard := FileStem(path, ".jsonl", ".parquet") != ""
	return filename.SubsetOf(path, FileSplit(path), mayBeShard).Name
}

// SafeName makes a text fit to be the name of a subset or a resource. It puts an underscore in place of each
// character that could mean something in a path or a glob pattern.
func SafeName(text string) string {
	return filename.Safe(text)
}
