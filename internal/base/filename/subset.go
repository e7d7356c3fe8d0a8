package filename

import (
	"path"
	"regexp"
	"strings"
)

var (
	// separatedWord matches a word with the separators before it, and with a digit that may follow it.
	separatedWord = regexp.MustCompile(`([-_. ]*)([\pL\pM]+)(\d?)`)
	// csvExtension is not among the knownExtensions, since the ids of a file of numbered lines keep it.
	csvExtension = regexp.MustCompile(`(?i)\.csv$`)
)

// Subset is a subset's name as a path gives it.
type Subset struct {
	Name string
	// Parent is set if the name is a folder's. It is the name of the folder above that one.
	Parent string
}

// SubsetOf returns a subset for a file whose adapter gives none, and which is read as the given split. It is the
// file's name without the extension and the split, or the folder's name if that leaves nothing. A date or a time stays
// in it, since that tells one run or export from another.
//
// sharded says that tools cut the file's format into numbered files. A number that looks like a shard's is then
// dropped too.
func SubsetOf(file, split string, sharded bool) Subset {
	name, folder := nameAndFolder(file, sharded)
	if subset := tidy(withoutSplit(name, split)); subset != "" {
		if name != bareName(file) && IsNameless(file) {
			return Subset{Name: subset, Parent: tidy(tableName(folder))}
		}
		return Subset{Name: subset}
	}

	if folderSplit(folder) != "" {
		folder = path.Dir(folder)
	}
	if subset := tidy(tableName(folder)); subset != "" {
		return Subset{Name: subset, Parent: tidy(tableName(path.Dir(folder)))}
	}
	return Subset{Name: "default"}
}

// nameAndFolder returns a file's name without its extension and its shard number, and its folder. If nothing is left
// of the name, the folder stands for the file.
func nameAndFolder(file string, sharded bool) (name, folder string) {
	folder = path.Dir(file)
	shard := ShardOf(file)
	isShard := shard.IsMarked() || (sharded && shard.isLikely)
	switch {
	case !isShard:
		return bareName(file), folder
	case !shard.isNameless():
		return shard.Series, folder
	case folderSplit(folder) != "":
		return "", folder
	}
	return tableName(folder), path.Dir(folder)
}

// tableName is bareName for what may be a CSV file. Spark's outputs are folders that are named as such files are.
func tableName(file string) string {
	return csvExtension.ReplaceAllString(bareName(file), "")
}

// withoutSplit removes the words that name a split, each with the separators before it. A split that is part of a
// longer word goes only if it is the one that the file is read as.
func withoutSplit(name, split string) string {
	if glued, start, end := findGlued(name); glued != "" && glued == split && len(splitWords(name)) == 0 {
		return strings.TrimRight(name[:start], separators) + name[end:]
	}
	return separatedWord.ReplaceAllStringFunc(name, func(match string) string {
		parts := separatedWord.FindStringSubmatch(match)
		before, word, digit := parts[1], parts[2], parts[3]
		switch {
		case SplitName(word) == "" && !strings.EqualFold(word, outOfVocabulary):
			return match
		case digit != "":
			return before + digit
		}
		return ""
	})
}

func tidy(name string) string {
	return strings.Trim(Safe(name), separators)
}
