package plan

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/internal/data/scan"
)

// The built-in adapters that take the most files: of numbered lines, of lines with named fields, and of columns.
const (
	generalDialogs = "fbdialog"
	generalFields  = "parlai"
	generalTables  = "table"
)

const unknownFile = "neither its name nor its content is that of a known dataset"

// whyUnrecognized explains a file that has no claims but those that are OnRequest.
func whyUnrecognized(ctx context.Context, file *inputFile, start input.Head) string {
	head := bytes.TrimSpace(start.Text)
	numbered := scan.Sample(start.Text, adapters.Episodes)
	hasTabs := bytes.ContainsRune(start.Text, '\t')
	switch {
	case len(head) == 0:
		return "empty"
	case isDocumentation(file):
		return "it describes data, and is none"
	case len(numbered) > 0 && !hasTabs:
		return fmt.Sprintf("its lines are numbered as in the format %s, but from line %d on their tabs are missing, "+
			"so none has a reply. Were they turned into spaces, or has the file no gold answers?",
			generalDialogs, numbered[0].Number)
	}

	trials := tryAll(ctx, file, start)
	if advice := adviseDataset(file, trials); advice != "" {
		return "no dataset recognises it for sure; " + advice
	}

	firstLine, _, _ := bytes.Cut(head, []byte("\n"))
	isJSON := head[0] == '{' || head[0] == '['
	hasFields := len(trials) > 0 && trials[0].name == generalFields
	switch {
	case file.IsOtherTable:
		return `a Parquet file that holds no records: it has no column "dialog", and none of a chat or a table` +
			describeNearest(trials)
	case isJSON && !hasSeveralObjects(head):
		return `no dataset recognises this JSON, from line 1 on. The nearest formats are chat and table. Such a file ` +
			`has an object for each record, on a line or in a list at the top, ` +
			`with keys such as "messages" or "question"`
	case isJSON || hasFields || len(numbered) > 0:
		return "no format fits it" + describeNearest(trials)
	case idStart.Match(firstLine):
		return "no format fits it" + describeNearest([]trial{tryAsDialogs(start)})
	case bytes.ContainsRune(firstLine, '\t'):
		return `its lines have tabs, but no IDs such as the 1 in "1 Hello"` + describeNearest(trials)
	}
	return unknownFile + `: its first line has no ID such as the 1 in "1 Hello", no tab and no known header, ` +
		"and is not JSON"
}

func hasSeveralObjects(head []byte) bool {
	return bytes.Contains(head, []byte("}\n{")) || bytes.Contains(head, []byte("}\r\n{")) || objectList.Match(head)
}

var objectList = regexp.MustCompile(`\A\[\s*\{`)

// idStart matches a line that was meant to start with an ID, though it may be in quotes or have a no-break space.
var idStart = regexp.MustCompile(`\A"?\d+[ \x{a0}]`)

// tryAsDialogs finds the first line without an ID, in a file that has too many of those for any adapter to claim it.
func tryAsDialogs(start input.Head) trial {
	t := trial{hasFailed: true}
	t.name = generalDialogs
	scanner := scan.New(bytes.NewReader(start.Text), adapters.Match{Layout: adapters.Episodes}, scan.Position{Line: 1})
	for t.misfit == nil && scanner.Scan() {
		_, err := scanner.Block()
		t.misfit = findings.As(err)
	}
	return t
}

// tryAll tries the claims on a file. That of the most general format comes first.
func tryAll(ctx context.Context, file *inputFile, start input.Head) []trial {
	var trials []trial
	for _, c := range slices.Concat(file.claims, file.fallbacks) {
		if c.Shape == adapters.Records {
			trials = append(trials, tryHead(ctx, c, file, start))
		}
	}

	generality := func(t trial) int {
		return slices.Index([]string{generalTables, generalDialogs, generalFields}, t.name)
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return generality(b) - generality(a) })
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

// describeNearest names the format that reads the most records before an error, to end a message with. A format that
// merely warns has taken the file for something that it is not.
func describeNearest(trials []trial) string {
	failed := slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return !t.hasFailed || t.misfit == nil })
	if len(trials) > 0 && !trials[0].hasFailed && !trials[0].hasExamples {
		return fmt.Sprintf(". The nearest format is %s, but no line at its start has a reply", trials[0].name)
	}
	if len(failed) == 0 {
		return ""
	}

	nearest := slices.MaxFunc(failed, func(a, b trial) int { return cmp.Compare(a.goodUntil, b.goodUntil) })
	why := nearest.misfit.Message
	if nearest.misfit.Path != "" {
		why = nearest.misfit.Path + ": " + why
	}
	return fmt.Sprintf(". The nearest format is %s, which line %d does not fit: %s",
		nearest.name, max(nearest.misfit.Line, 1), why)
}
