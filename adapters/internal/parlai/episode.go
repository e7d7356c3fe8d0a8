package parlai

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/rawjson"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

// The keys that have a place in a record. Any other goes to the extra of its line's last turn.
const (
	textKey       = "text"
	labelsKey     = "labels"
	evalLabelsKey = "eval_labels" // ParlAI's name for the labels outside training
	candidatesKey = "label_candidates"
	rewardKey     = "reward"
	doneKey       = "episode_done"
)

// An episode has the limits of any record in text.
const (
	maxLines = 100_000
	maxMiB   = 16
)

var (
	fieldKey  = regexp.MustCompile(`^[\w.-]+$`)
	unescaper = strings.NewReplacer(`\t`, "\t", `\n`, "\n", "__PIPE__", "|")
)

// episode is a record that is being read.
type episode struct {
	task   unified.Task
	record *unified.Record
	dialog *adapterkit.Builder

	firstLine int
	texts     []string // the lines as they stand in the file
	bytes     int
	errs      []error
}

func newEpisode(task unified.Task) *episode {
	record := new(unified.Record)
	return &episode{task: task, record: record, dialog: adapterkit.NewBuilder(record)}
}

func (e *episode) fail(line int, rule, format string, args ...any) {
	e.errs = append(e.errs, unified.Errorf(line, rule, format, args...))
}

// add reads a line, and reports whether it ends the episode.
func (e *episode) add(line adapterkit.Chunk) (isDone bool) {
	e.firstLine = cmp.Or(e.firstLine, line.Line)
	e.texts = append(e.texts, line.Text)
	e.bytes += len(line.Text)
	if line.Err != nil {
		e.errs = append(e.errs, line.Err)
	}

	fields := e.splitFields(line)
	isDone = e.readDone(fields, line.Line)
	e.addTurns(fields, line.Line)
	return isDone
}

func (e *episode) checkSize() error {
	if len(e.texts) <= maxLines && e.bytes <= maxMiB<<20 {
		return nil
	}
	return unified.Errorf(e.firstLine, "limit",
		"the episode is longer than the limit of %d lines or %d MiB; does no line have episode_done:True?",
		maxLines, maxMiB)
}

// lineFields are the values of a line by their keys, as they are written.
type lineFields struct {
	keys   []string // in the line's order
	values map[string]string
}

// take returns a value and removes it.
func (f lineFields) take(key string) (value string, found bool) {
	value, found = f.values[key]
	delete(f.values, key)
	return value, found
}

func (e *episode) splitFields(line adapterkit.Chunk) lineFields {
	fields := lineFields{values: map[string]string{}}
	for field := range strings.SplitSeq(line.Text, "\t") {
		field = strings.Trim(field, " ")
		key, value, hasColon := strings.Cut(field, ":")
		_, isRepeated := fields.values[key]
		switch {
		case field == "":
			continue
		case !hasColon || !fieldKey.MatchString(key):
			e.fail(line.Line, "fields",
				`%.40q is not a field such as "text:Hello"; a tab within a value is written \t`, field)
			return fields
		case isRepeated:
			e.fail(line.Line, "fields", "the line has the field %s twice", key)
			return fields
		}
		fields.keys = append(fields.keys, key)
		fields.values[key] = strings.TrimLeft(value, " ")
	}
	return fields
}

// readDone takes episode_done:False for what it says. ParlAI itself takes any value for true.
func (e *episode) readDone(fields lineFields, line int) bool {
	text, _ := fields.take(doneKey)
	if text == "" {
		return false
	}
	isDone, err := strconv.ParseBool(text)
	if err != nil {
		e.fail(line, "fields", "episode_done is %.40q, but must be True or False", text)
		return true
	}
	return isDone
}

// addTurns adds a user's turn and its reply, or narration if the line has no labels. The text may be empty, since
// that is how this format lets a reply follow a reply.
func (e *episode) addTurns(fields lineFields, line int) {
	text, hasText := fields.take(textKey)
	labelsText, hasLabels := fields.take(labelsKey)
	if !hasLabels {
		labelsText, hasLabels = fields.take(evalLabelsKey)
	}
	labels := slices.DeleteFunc(splitList(labelsText), func(label string) bool { return label == "" })

	switch {
	case !hasText && len(e.errs) == 0:
		e.fail(line, "fields", "the line has no field text")
	case hasLabels && len(labels) == 0:
		e.fail(line, "empty-answer", "the labels are empty")
	case !hasLabels && strings.Contains(text, " "+labelsKey+":"):
		e.fail(line, "missing-tab", "a tab is missing before labels. Were the line's tabs turned into spaces?")
	}

	var last *unified.Turn
	if len(labels) == 0 {
		last = e.dialog.Add(unified.Narrator, unescaper.Replace(text), 0)
	} else {
		e.dialog.Add(unified.User, unescaper.Replace(text), 0)
		last = e.dialog.Add(unified.System, labels[0], 0)
		e.dialog.SetAnswers(last, e.task, labels...)
	}
	e.annotate(last, fields, line)
}

// annotate gives the last turn of a line the fields that are left.
func (e *episode) annotate(turn *unified.Turn, fields lineFields, line int) {
	if candidates, _ := fields.take(candidatesKey); candidates != "" {
		turn.Candidates = splitList(candidates)
	}
	if text, _ := fields.take(rewardKey); text != "" {
		reward, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(reward) || math.IsInf(reward, 0) {
			e.fail(line, "reward", "the reward %.40q is not a number", text)
		}
		turn.Reward = &reward
	}

	var extra adapterkit.Object
	for _, key := range fields.keys {
		if value, isLeft := fields.take(key); isLeft {
			extra = append(extra, adapterkit.Member{Key: key, Value: rawjson.Quote(unescaper.Replace(value))})
		}
	}
	turn.Extra = extra.Extra()
}

func splitList(field string) []string {
	items := tsv.SplitList(field)
	for i, item := range items {
		items[i] = unescaper.Replace(item)
	}
	return items
}

func (e *episode) item() adapters.Item {
	e.dialog.Finish("und") // the format does not give the language
	item := adapters.Item{Line: e.firstLine, Record: e.record, Err: errors.Join(e.errs...)}
	if item.Err != nil {
		item.Text = strings.Join(e.texts, "\n")
	}
	return item
}
