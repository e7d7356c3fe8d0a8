// Package filename reads what the path of a data file says about it. Paths have forward slashes.
package filename

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Stem returns the base name of a text file in lower case and without its extension. It is "" for
// other files, so that "qa1_train.txt.lengths" is not taken for the data.
func Stem(file string) string {
	base := strings.ToLower(path.Base(file))
	if ext := path.Ext(base); ext == ".txt" || ext == ".tsv" || ext == "" {
		return strings.TrimSuffix(base, ext)
	}
	return ""
}

// Folder returns the name of the folder that holds the file, in lower case. That of an archive
// loses its extension, as when it is unpacked.
func Folder(file string) string {
	return strings.ToLower(extensions.ReplaceAllString(path.Base(path.Dir(file)), ""))
}

// SplitName returns our name for a word that names a split, or "".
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

// Split returns the split that the file's name gives, or else the name of its folder. It is "" if
// they give none, or if the name gives two.
func Split(file string) string {
	words := strings.FieldsFunc(strings.ToLower(path.Base(file)), func(r rune) bool { return !unicode.IsLetter(r) })
	split := ""
	for _, word := range words {
		if name := SplitName(word); name != "" {
			if split != "" && split != name {
				return ""
			}
			split = name
		}
	}
	if split == "" {
		split = SplitName(Folder(file))
	}
	if split == "test" && slices.Contains(words, "oov") {
		return "test_oov"
	}
	return split
}

var (
	extensions  = regexp.MustCompile(`(?i)(\.(txt|tsv|jsonl?|ndjson|parquet|tar|tgz|zip|gz|zst|bz2))+$`)
	shardSuffix = regexp.MustCompile(`(?i)(?:[-_.]?(?:part|shard))?[-_.]?(\d+)(?:-of-\d+)?$`)
	word        = regexp.MustCompile(`[-_. ]*[^-_. ]+`)
)

// Shard returns the number that ends the file's name, as in train-00002-of-00009.jsonl, and the name
// before it. The number is -1 if there is none.
func Shard(file string) (series string, number int) {
	stem := extensions.ReplaceAllString(path.Base(file), "")
	found := shardSuffix.FindStringSubmatch(stem)
	if found == nil {
		return stem, -1
	}
	number, err := strconv.Atoi(found[1])
	if err != nil {
		return stem, -1
	}
	return strings.TrimSuffix(stem, found[0]), number
}

// Subset returns a subset name for a file whose adapter gives none: its name without the extension
// and the split, or its folder's name if that leaves nothing. If sharded, a closing number goes too,
// where it follows the split, stands alone or is padded with zeros.
func Subset(file string, sharded bool) string {
	stem := extensions.ReplaceAllString(path.Base(file), "")
	if series, number := Shard(file); sharded && number >= 0 {
		if series == "" || Split(series) != "" || strings.Contains(stem[len(series):], "00") {
			stem = series
		}
	}
	stem = word.ReplaceAllStringFunc(stem, func(part string) string {
		if bare := strings.TrimLeft(part, "-_. "); SplitName(bare) != "" || strings.EqualFold(bare, "oov") {
			return ""
		}
		return part
	})
	folder := extensions.ReplaceAllString(path.Base(path.Dir(file)), "")
	if SplitName(folder) != "" {
		folder = path.Base(path.Dir(path.Dir(file)))
	}
	for _, name := range []string{stem, folder} {
		if name = strings.Trim(Safe(name), "-_."); name != "" {
			return name
		}
	}
	return "default"
}

// Safe replaces each character that could mean something in a path, a glob or a Hugging Face config
// name, and a leading dot.
func Safe(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || strings.ContainsRune("_-.=+", r) {
			return r
		}
		return '_'
	}, name)
	if strings.HasPrefix(name, ".") {
		return "_" + name[1:]
	}
	return name
}
