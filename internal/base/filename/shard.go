package filename

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// Shard is a file's place in a series of numbered files.
type Shard struct {
	// Series is the name before the number: "train" for "train-00002-of-00009.jsonl".
	Series string
	// Number is -1 if the name ends in none.
	Number int
	// Total is how many shards the name says that there are, or 0.
	Total int
	// IsPadded says that the number starts with zeros, and so is a count and not a year or a size.
	IsPadded bool
	// IsUnique says that a tool has put a random id in the name. Such tools may skip numbers, and repeat them.
	IsUnique bool

	// isLikely is false where the number is more likely a part of the name, as in "task2", "run_4_3" or a time of day.
	isLikely bool
}

const uuid = `[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}`

var (
	// sparkName matches "part-00002-<uuid>-c000", and the forms of Spark's earlier releases and of Databricks.
	sparkName = regexp.MustCompile(`^part(?:-[rm])?-(\d{1,9})-(?:tid-\d+-)?` + uuid)
	// randomName matches the names of pyarrow, "<uuid>-0", and of DuckDB when it appends, "data_<uuid>".
	randomName = regexp.MustCompile(`^(?:data_)?` + uuid + `(?:-(\d{1,9}))?$`)
	// countedSuffix matches "-00002-of-00009". Hugging Face may add a hash.
	countedSuffix = regexp.MustCompile(
		`(?i)(?:(?:^|[-_.])(?:part|shard))?[-_.]?(\d{1,9})[-_]of[-_](\d{1,9})(?:-[0-9a-f]{8,})?$`)
	// numberSuffix matches endings such as "2" and "_part2". It captures the word for a shard, the separator and the
	// number.
	numberSuffix = regexp.MustCompile(`(?i)(?:[-_.]?(part|shard|chunk))?([-_.]?)(\d+)$`)
	// compactTime matches a date and a time of day, such as "20240501_091500", whose time can look padded.
	compactTime = regexp.MustCompile(`\d{8}[-_T]\d{4}(\d\d)?$`)
	endsInDigit = regexp.MustCompile(`\d:?$`)
	lastWord    = regexp.MustCompile(`\pL*$`)
)

// ShardOf takes the end of a file's name apart.
func ShardOf(file string) Shard {
	name := tableName(file)
	if found := firstMatch(name, sparkName, randomName); found != nil {
		return Shard{Number: number(found[1]), IsUnique: true, isLikely: true}
	}
	if found := countedSuffix.FindStringSubmatch(name); found != nil {
		series := strings.TrimSuffix(name, found[0])
		return Shard{Series: series, Number: number(found[1]), Total: number(found[2]), isLikely: true}
	}

	found := numberSuffix.FindStringSubmatch(name)
	if found == nil {
		return Shard{Series: name, Number: -1}
	}
	digits := found[3]
	n, err := strconv.Atoi(digits)
	if err != nil { // too many digits for a shard's number
		return Shard{Series: name, Number: -1}
	}

	const minPaddedDigits = 3 // a day or an hour has two
	s := Shard{Series: strings.TrimSuffix(name, found[0]), Number: n}
	s.IsPadded = len(digits) >= minPaddedDigits && digits[0] == '0' && !compactTime.MatchString(name)
	isSeparate := found[2] != ""
	hasSplit := len(splitWords(s.Series)) > 0
	switch {
	case s.IsPadded, s.isNameless(), found[1] != "" && hasSplit:
		s.isLikely = true
	case endsInDigit.MatchString(s.Series): // a date, a time or a list of settings
	case isSeparate:
		s.isLikely = hasSplit || strings.Contains(digits, "00")
	default:
		s.isLikely = SplitName(lastWord.FindString(s.Series)) != ""
	}
	return s
}

// IsMarked reports whether the name can be nothing but a shard's, whatever the file's format.
func (s Shard) IsMarked() bool { return s.Total > 0 || s.IsUnique }

// isNameless reports whether the name is a number and no more. DuckDB puts "data" before it.
func (s Shard) isNameless() bool {
	return s.Number >= 0 && (s.Series == "" || s.Series == "data")
}

// IsNameless reports whether a file is a shard that goes by the name of its folder.
func IsNameless(file string) bool { return ShardOf(file).isNameless() }

func firstMatch(name string, patterns ...*regexp.Regexp) []string {
	for _, pattern := range patterns {
		if found := pattern.FindStringSubmatch(name); found != nil {
			return found
		}
	}
	return nil
}

// number converts up to nine digits, or none.
func number(digits string) int {
	n, _ := strconv.Atoi(cmp.Or(digits, "0"))
	return n
}
