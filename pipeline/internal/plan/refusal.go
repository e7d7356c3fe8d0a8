package plan

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/internal/data/description"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/internal/data/scan"
)

// This file says why a file is not read, and whether that deserves a warning.

// The built-in adapters that take the most files of numbered lines, and of columns.
const (
	generalDialogs = "fbdialog"
	generalTables  = "table"
)

const unknownFile = "neither its name nor its content is that of a known dataset"

// whyUnrecognized explains a file that has no claims but those that are OnRequest.
func whyUnrecognized(ctx context.Context, file *inputFile, start input.Head) string {
	head := start.Text
	numbered := scan.Sample(head, adapters.Episodes)
	hasTabs := slices.ContainsFunc(numbered, func(line adapters.Line) bool { return len(line.Fields) > 1 })
	switch {
	case len(bytes.TrimSpace(head)) == 0:
		return "empty"
	case isDocumentation(file):
		return "it describes data, and is none"
	case len(numbered) > 0 && !hasTabs && start.IsWhole:
		return "its lines are numbered, but their tabs are missing; were they turned into spaces?"
	case len(numbered) > 0 && !hasTabs:
		return "its lines are numbered, but as far as a record may reach their tabs are missing; " +
			"were they turned into spaces?"
	}

	trials := tryAll(ctx, file, start, len(numbered) > 0)
	if advice := adviseDataset(file, trials); advice != "" {
		return "no dataset recognises it for sure; " + advice
	}

	cause := unknownFile
	switch {
	case file.IsOtherTable:
		cause = `a Parquet file that holds no records: it has no column "dialog", and none of a chat or a table`
	case startsAsJSON(head):
		cause = `no dataset recognises this JSON. A chat or a table has an object for each record, on a line or in a ` +
			`list at the top, with keys such as "messages" or "question"`
	case len(numbered) == 0 && firstLineHasTab(head):
		cause = `its lines have tabs, but no IDs such as the 1 in "1 Hello"`
	case len(numbered) == 0 && !slices.ContainsFunc(trials, isNear):
		return cause
	}
	return cause + describeNearest(trials)
}

func startsAsJSON(head []byte) bool {
	start := bytes.TrimSpace(head)
	return bytes.HasPrefix(start, []byte("{")) || bytes.HasPrefix(start, []byte("["))
}

func firstLineHasTab(head []byte) bool {
	firstLine, _, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	return bytes.ContainsRune(firstLine, '\t')
}

// isNear reports whether an adapter has seen something of its own in a plain text. That of tables takes any.
func isNear(t trial) bool { return t.name != generalTables }

// tryAll tries the claims on a file, with that of the most general format first.
func tryAll(ctx context.Context, file *inputFile, start input.Head, isNumbered bool) []trial {
	general := generalTables
	if isNumbered {
		general = generalDialogs
	}

	var trials []trial
	for _, c := range slices.Concat(file.claims, file.fallbacks) {
		if c.Shape != adapters.Records {
			continue
		}
		t := tryHead(ctx, c, file, start.Text, start.IsWhole)
		if c.name == general {
			trials = slices.Insert(trials, 0, t)
		} else {
			trials = append(trials, t)
		}
	}
	return trials
}

// adviseDataset returns the options under which a file would be read, or "" if there are none.
func adviseDataset(file *inputFile, trials []trial) string {
	var names []string
	for _, t := range trials {
		if t.fits() {
			names = append(names, t.name)
		}
	}
	if len(names) == 0 {
		return ""
	}

	advice := "to have it read, pass --dataset " + names[0]
	if file.splits().Best() == "" {
		advice += " and --as-split"
	}
	if len(names) > 1 {
		advice += ". It also fits " + strings.Join(names[1:], ", ")
	}
	return advice
}

// describeNearest names the format whose first error comes the latest, to end a message with. A format that merely
// warns has taken the file for something that it is not.
func describeNearest(trials []trial) string {
	failed := slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return !t.hasFailed || t.misfit == nil })
	if len(trials) > 0 && !trials[0].hasFailed && !trials[0].hasExamples {
		return fmt.Sprintf(". The nearest format is %s, but no line at its start has a reply", trials[0].name)
	}
	if len(failed) == 0 {
		return ""
	}

	nearest := slices.MaxFunc(failed, func(a, b trial) int { return cmp.Compare(a.misfit.Line, b.misfit.Line) })
	why := nearest.misfit.Message
	if nearest.misfit.Path != "" {
		why = nearest.misfit.Path + ": " + why
	}
	return fmt.Sprintf(". The nearest format is %s, which line %d does not fit: %s",
		nearest.name, max(nearest.misfit.Line, 1), why)
}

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
