// Package filename reads what the path of a data file says about it: its split, its subset and its shard number.
// Paths have forward slashes.
package filename

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// separators divide a name into words.
const separators = "-_. "

// outOfVocabulary is the word that marks dialog bAbI's second test split, whose restaurants are not in train.
const outOfVocabulary = "oov"

var (
	// knownExtensions matches the extensions of data files and archives at the end of a name, as in ".jsonl.gz".
	knownExtensions = regexp.MustCompile(`(?i)(\.(txt|tsv|jsonl?|ndjson|parquet|tar|tgz|zip|7z|gz|zst|bz2))+$`)
	// shardSuffix matches endings such as "2", "_part2" and "-00002-of-00009", and captures the shard's number.
	shardSuffix = regexp.MustCompile(`(?i)(?:[-_.]?(?:part|shard))?[-_.]?(\d+)(?:-of-\d+)?$`)
	// separatedWord matches a word with the separators before it.
	separatedWord = regexp.MustCompile(`[-_. ]*[^-_. ]+`)
)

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

// SplitName returns "train", "validation" or "test" for a word that names that split, and otherwise "".
func SplitName(word string) string {
	switch strings.ToLower(word) {
	case "train", "trn", "training":
		return "train"
	case "validation", "valid", "val", "dev", "eval":
		return "validation"
	case "test", "tst", "testing":
		return "test"
	}
	return ""
}

// Split returns the split that the file's name gives, or else the one that its folder's name gives. It returns "" if
// neither gives one, or if the file's name gives two.
func Split(file string) string {
	isNotLetter := func(r rune) bool { return !unicode.IsLetter(r) }
	words := strings.FieldsFunc(strings.ToLower(path.Base(file)), isNotLetter)

	split := ""
	for _, word := range words {
		name := SplitName(word)
		if name == "" {
			continue
		}
		if split != "" && split != name {
			return ""
		}
		split = name
	}

	if split == "" {
		split = SplitName(Folder(file))
	}
	if split == "test" && slices.Contains(words, outOfVocabulary) {
		return "test_oov"
	}
	return split
}

// Shard returns the number that ends the file's name, and the name before it: "train" and 2 for
// "train-00002-of-00009.jsonl". The number is -1 if there is none.
func Shard(file string) (series string, number int) {
	name := bareName(file)
	found := shardSuffix.FindStringSubmatch(name)
	if found == nil {
		return name, -1
	}

	number, err := strconv.Atoi(found[1])
	if err != nil { // too many digits for a shard's number
		return name, -1
	}
	return strings.TrimSuffix(name, found[0]), number
}

// Subset returns a subset name for a file whose adapter gives none. It is the file's name without the extension and
// the split, or the folder's name if that leaves nothing. If sharded is true, a shard's number is dropped too.
func Subset(file string, sharded bool) string {
	name := bareName(file)
	if sharded {
		name = withoutShardNumber(file)
	}

	for _, candidate := range []string{withoutSplit(name), subsetFolder(file)} {
		if subset := strings.Trim(Safe(candidate), separators); subset != "" {
			return subset
		}
	}
	return "default"
}

// withoutShardNumber returns the file's bare name without the number at its end, if that looks like a shard's: it
// stands alone, follows the split or is padded with zeros. The number in "task2.jsonl" is part of the name.
func withoutShardNumber(file string) string {
	name := bareName(file)
	series, number := Shard(file)
	if number < 0 {
		return name
	}

	isPadded := strings.Contains(name[len(series):], "00")
	if series == "" || Split(series) != "" || isPadded {
		return series
	}
	return name
}

// withoutSplit removes the words that name a split, each with the separators before it.
func withoutSplit(name string) string {
	return separatedWord.ReplaceAllStringFunc(name, func(match string) string {
		word := strings.TrimLeft(match, separators)
		if SplitName(word) != "" || strings.EqualFold(word, outOfVocabulary) {
			return ""
		}
		return match
	})
}

// subsetFolder returns the name of the file's folder, or of the one above if the folder is named after a split.
func subsetFolder(file string) string {
	folder := path.Dir(file)
	name := bareName(folder)
	if SplitName(name) != "" {
		return path.Base(path.Dir(folder))
	}
	return name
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
