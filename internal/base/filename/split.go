package filename

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// The usual splits.
const (
	Train      = "train"
	Validation = "validation"
	Test       = "test"
)

// outOfVocabulary is the word that marks dialog bAbI's second test split, whose restaurants are not in train.
const outOfVocabulary = "oov"

var (
	// word matches a run of letters. So a digit ends a word too, as in "task1trn".
	word = regexp.MustCompile(`[\pL\pM]+`)
	// gluedSplit captures a split that is part of a longer word. It finds "shopTrain" in its first group, and
	// "trainset" or "TestData" in its second.
	gluedSplit = regexp.MustCompile(`\p{Ll}((?:Train|Valid|Validation|Val|Dev|Eval|Test)(?:Set|Data)?)(?:\PL|$)` +
		`|(?:^|\PL)((?i:(?:train|training|valid|validation|val|dev|eval|test)(?:set|data)))(?:\PL|$)`)
	// gluedSuffix matches what follows the split in such a word.
	gluedSuffix = regexp.MustCompile(`(?i)(set|data)$`)
	// heldOut matches a split of the user's own naming that is kept from training.
	heldOut = regexp.MustCompile(`(?i)h[eo]ld_?out`)
)

// SplitName returns Train, Validation or Test for a word that names that split, and otherwise "".
func SplitName(word string) string {
	switch strings.ToLower(word) {
	case "train", "trn", "training":
		return Train
	case "validation", "valid", "val", "dev", "eval":
		return Validation
	case "test", "tst", "testing":
		return Test
	}
	return ""
}

// SplitKind returns what a split of any name is for: Train, Validation, Test, or "" if the name does not say. For
// example, "tst", "test_oov" and "heldout" are for Test. The first word that names a split decides.
func SplitKind(split string) string {
	words := splitWords(split)
	switch lower := strings.ToLower(split); {
	case strings.HasPrefix(lower, "test"):
		return Test
	case strings.HasPrefix(lower, "val"):
		return Validation
	case len(words) > 0:
		return SplitName(words[0])
	case heldOut.MatchString(split):
		return Test
	}
	glued, _, _ := findGlued(split)
	return glued
}

// Splits is what a path says about its file's split. Each field is empty if that part of the path says nothing.
type Splits struct {
	// Words are those of the file's name that name a split, as they are written. Of two for one split, only the
	// first is here.
	Words []string
	// Name is the split that they give, unless they are several.
	Name string
	// Folder is the split that the file's folder is named after.
	Folder string
	// Hint is a split that is part of a longer word of the name, as in "trainset" or "shopTest". It is less sure than
	// the others, since "WebDev" is no split.
	Hint string
}

// SplitsOf takes a path apart. A shard that has no name of its own goes by that of its folder, as Spark's do.
func SplitsOf(file string) Splits {
	name, folder := nameAndFolder(file, true)
	s := Splits{Words: splitWords(name), Folder: folderSplit(folder)}
	s.Hint, _, _ = findGlued(name)
	if len(s.Words) == 1 {
		s.Name = SplitName(s.Words[0])
	}

	if slices.Contains(word.FindAllString(strings.ToLower(name), -1), outOfVocabulary) {
		for _, split := range []*string{&s.Name, &s.Folder} {
			if *split == Test {
				*split = Test + "_" + outOfVocabulary
			}
		}
	}
	return s
}

// Sure returns the split that the name gives, or else the folder's. It returns "" if the name gives two.
func (s Splits) Sure() string {
	if len(s.Words) > 0 {
		return s.Name
	}
	return s.Folder
}

// Best is Sure, or the Hint if nothing else speaks of a split.
func (s Splits) Best() string {
	if len(s.Words) == 0 && s.Folder == "" {
		return s.Hint
	}
	return s.Sure()
}

// Split returns the Best split of a path.
func Split(file string) string {
	return SplitsOf(file).Best()
}

// NearestFolderSplit returns the split of the nearest folder in a path that is named after one, at any height.
func NearestFolderSplit(file string) string {
	for folder := path.Dir(file); folder != path.Dir(folder); folder = path.Dir(folder) {
		if split := folderSplit(folder); split != "" {
			return split
		}
	}
	return ""
}

// folderSplit returns the split that a folder is named after. Tools that partition a table write "split=test".
func folderSplit(folder string) string {
	return SplitName(strings.TrimPrefix(strings.ToLower(tableName(folder)), "split="))
}

// splitWords returns the first word for each split that a name speaks of.
func splitWords(name string) []string {
	var words []string
	for _, candidate := range word.FindAllString(name, -1) {
		split := SplitName(candidate)
		isKnown := slices.ContainsFunc(words, func(earlier string) bool { return SplitName(earlier) == split })
		if split != "" && !isKnown {
			words = append(words, candidate)
		}
	}
	return words
}

// findGlued returns the split that is part of a longer word of a name, and its place there.
func findGlued(name string) (split string, start, end int) {
	found := gluedSplit.FindStringSubmatchIndex(name)
	if found == nil {
		return "", 0, 0
	}
	start = max(found[2], found[4]) // the group that has not matched is at -1
	end = max(found[3], found[5])
	return SplitName(gluedSuffix.ReplaceAllString(name[start:end], "")), start, end
}
