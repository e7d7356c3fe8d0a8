package plan

import (
	"path"
	"regexp"
	"strings"

	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/internal/data/description"
)

// This file says which of the files that are not read deserve a warning.

var (
	// tableExtension matches the names of files of data, in formats that we read and in others.
	tableExtension = regexp.MustCompile(`(?i)\.(txt|tsv|csv|jsonl?|ndjson|parquet|` +
		`arrow|feather|avro|orc|tfrecords?|xls[xm]?|ods|pkl|pickle|sqlite3?|duckdb)(\.(gz|zst|bz2|lz4|br|snappy))?$`)
	// plainExtension matches those that are of data if the name has a split too.
	plainExtension = regexp.MustCompile(`(?i)^(|\.(dat|data|tab|xml|db|h5|hdf5|np[yz]|train|valid|dev|test))$`)
	// documentationName matches, without their extensions, the files that describe a dataset and are no part of it.
	documentationName = regexp.MustCompile(`^(LICEN[CS]E|COPYING|NOTICE).*$|(?i)^(readme.*|requirements.*|` +
		`licen[cs]es?|copying|notice|citation|changelog|manifest|dataset_(infos?|dict)|book_split|stats|` +
		`(.*[-_.])?schemas?)$`)
)

// isDocumentation reports whether a file is hidden, or is named as one that describes data.
func isDocumentation(file *inputFile) bool {
	name := path.Base(file.Path)
	if strings.HasPrefix(name, ".") || description.IsFileName(name) || strings.Contains(file.Name, "__MACOSX") {
		return true
	}
	if len(filename.SplitsOf(name).Words) > 0 && !strings.HasPrefix(strings.ToLower(name), "requirements") {
		return false
	}
	isStatistics := strings.HasPrefix(filename.Stem(name), "stats_") // as CBT has
	return isStatistics || documentationName.MatchString(strings.TrimSuffix(name, path.Ext(name)))
}

// looksLikeData reports whether the user may have meant an ignored file to be read.
func looksLikeData(file *inputFile) bool {
	name := path.Base(file.OwnPath)
	switch {
	case isDocumentation(file) || file.IsLitter():
		return false
	case tableExtension.MatchString(name) || file.IsOtherTable || file.MayBeLostFolder():
		return true
	case plainExtension.MatchString(path.Ext(path.Base(file.Path))) && len(filename.SplitsOf(name).Words) > 0:
		return true
	}
	return file.Direct && len(file.claims) > 0
}
