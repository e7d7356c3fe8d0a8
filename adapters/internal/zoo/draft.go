package zoo

import (
	"regexp"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/rawjson"
	"github.com/babizoo/babizoo/unified"
)

// unnamedRole is DialogZoo's role for a lone text whose source names no speaker.
const unnamedRole = "ROLE"

// draft is a record that is being filled.
type draft struct {
	*unified.Record
	builder  *adapterkit.Builder
	locale   string
	warnings []unified.Finding
}

func (f *file) newDraft() *draft {
	record := new(unified.Record)
	return &draft{Record: record, builder: adapterkit.NewBuilder(record), locale: f.locale}
}

// item returns the finished record, or the fault that stands in its place.
func (d *draft) item(line int, text string, fault error) adapters.Item {
	if fault != nil {
		return adapters.Item{Line: line, Record: d.Record, Err: fault, Text: text}
	}
	d.builder.Finish(d.locale, d.Domain...)
	return adapters.Item{Line: line, Record: d.Record, Warnings: d.warnings}
}

func (d *draft) warnf(rule, format string, args ...any) {
	d.warnings = append(d.warnings, unified.Warningf(0, rule, format, args...))
}

// say appends a turn, as an example of the tasks. The pointer is valid until the next turn is added.
func (d *draft) say(role, utterance string, tasks ...unified.Task) *unified.Turn {
	if strings.TrimSpace(utterance) == "" {
		d.warnf("empty-utterance", "turn %d has no text", len(d.Dialog))
	}
	turn := d.builder.Add(role, utterance, 0)
	turn.Tasks = tasks
	return turn
}

// answer appends the system's answer to a question. Any further answers are right too.
func (d *draft) answer(task unified.Task, answers ...string) *unified.Turn {
	turn := d.say(unified.System, answers[0])
	d.builder.SetAnswers(turn, task, answers...)
	return turn
}

// speakerPrefix captures the name that starts a line such as "Ilse: Hello". The colon of a URL or a time ends none.
var speakerPrefix = regexp.MustCompile(`^\s*([^:\s][^:]{0,99}?)\s*:(?:[^/]|$)`)

// sayLine appends the turn of a line that starts with its speaker. A line that does not continues the turn before it.
func (d *draft) sayLine(line string) *unified.Turn {
	speaker, utterance, _ := strings.Cut(line, ":")
	isTime := endsInDigit.MatchString(speaker) && startsWithMinutes.MatchString(utterance)
	if speakerPrefix.MatchString(line) && !isTime {
		return d.say(strings.TrimSpace(speaker), strings.TrimSpace(utterance))
	}

	if len(d.Dialog) == 0 {
		return d.say(unnamedRole, strings.TrimSpace(line))
	}
	last := &d.Dialog[len(d.Dialog)-1]
	last.Utterance += "\n" + strings.TrimSpace(line)
	return last
}

var (
	endsInDigit       = regexp.MustCompile(`\d$`)
	startsWithMinutes = regexp.MustCompile(`^\d\d`)
)

// filled reads a string that must have some text, as a label or a question must.
func filled(v *value) string {
	text := v.Text()
	if strings.TrimSpace(text) == "" {
		v.Failf("fields", "is empty")
	}
	return text
}

// someItems returns the items of a list that must have one at least.
func someItems(list *value) []*value {
	items := list.Items()
	if len(items) == 0 {
		list.Failf("fields", "is empty")
	}
	return items
}

// textMember returns a member for an extra.
func textMember(key, text string) adapterkit.Member {
	return adapterkit.Member{Key: key, Value: rawjson.Quote(text)}
}

// spanOf returns the span of text[from:to], where from and to count bytes.
func spanOf(text string, from, to int) unified.Span {
	start, end := adapterkit.Span(text, from, to)
	return unified.Span{Value: new(text[from:to]), Start: &start, End: &end}
}

// spanAt returns the span between two offsets that count code points, and reports whether the text has it.
func spanAt(text string, start, end int) (unified.Span, bool) {
	runes := []rune(text)
	if start < 0 || start > end || end > len(runes) {
		return unified.Span{}, false
	}
	return unified.Span{Value: new(string(runes[start:end])), Start: &start, End: &end}, true
}

// slotValue returns a span as a slot's value. It shares no memory with the span.
func slotValue(span unified.Span) unified.SlotValue {
	return unified.SlotValue{Value: new(*span.Value), Start: new(*span.Start), End: new(*span.End)}
}

// fillSlot notes that the turn's text names a value of a slot. That makes the turn an example of slot filling.
func fillSlot(turn *unified.Turn, slot string, v unified.SlotValue) {
	if turn.SlotsToFill == nil {
		turn.SlotsToFill = new(unified.SlotsToFill)
		turn.Tasks = append(turn.Tasks, unified.TaskSF)
	}
	filled := unified.Slot{Slot: &slot, Values: []unified.SlotValue{v}}
	turn.SlotsToFill.SlotValueTable = append(turn.SlotsToFill.SlotValueTable, filled)
}

// newSlot returns a slot with values that have no place in a text.
func newSlot(name string, texts ...string) unified.Slot {
	slot := unified.Slot{Slot: &name}
	for _, text := range texts {
		slot.Values = append(slot.Values, unified.SlotValue{Value: &text})
	}
	return slot
}
