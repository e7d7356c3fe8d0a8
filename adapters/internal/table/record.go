package table

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/rawjson"
	"github.com/babizoo/babizoo/unified"
)

// draft is a record that is being made of some rows.
type draft struct {
	*file
	record   *unified.Record
	builder  *adapterkit.Builder
	warnings []unified.Finding
	errs     []error
}

// newItem makes one record of the rows.
func (f *file) newItem(rows []row) adapters.Item {
	record := new(unified.Record)
	d := draft{file: f, record: record, builder: adapterkit.NewBuilder(record)}
	d.readRecordFields(rows)
	for i := range rows {
		d.readRow(&rows[i])
	}
	d.builder.Finish("und") // a table does not give its language

	item := adapters.Item{Line: rows[0].Line, Record: record, Err: errors.Join(d.errs...), Warnings: d.warnings}
	if item.Err != nil {
		var texts []string
		for _, r := range rows {
			texts = append(texts, r.Text)
		}
		item.Text = strings.Join(texts, "\n")
		return item
	}

	hasTasks := slices.ContainsFunc(record.Dialog, func(turn unified.Turn) bool { return turn.Tasks != nil })
	if !hasTasks && record.Tasks == nil {
		item.Warnings = append(item.Warnings, unified.Warningf(0, "no-task",
			"the record has no reply or annotation to learn from, and so gives no example"))
	}
	return item
}

func (d *draft) isDialog() bool { return d.columns[dialogField] != "" }

// readRecordFields reads the cells that hold for the whole record.
func (d *draft) readRecordFields(rows []row) {
	split := strings.TrimSpace(d.commonCell(rows, splitField))
	d.record.Split = cmp.Or(adapterkit.SplitName(split), split)

	if passage := d.commonCell(rows, contextField); passage != "" {
		d.record.Knowledge = &unified.Knowledge{Type: "text", Text: &passage}
	}
	if instruction := d.commonCell(rows, instructionField); instruction != "" {
		d.builder.Add(unified.Instruction, instruction, 0)
	}
	if summary := d.commonCell(rows, summaryField); summary != "" {
		d.record.Summary = &summary
		if d.wants(unified.TaskDS) {
			d.record.Tasks = []unified.Task{unified.TaskDS}
		}
	}

	if d.isDialog() {
		id := adapterkit.Member{Key: d.columns[dialogField], Value: rawjson.Quote(rows[0].cells[dialogField])}
		d.record.Extra = adapterkit.Object{id}.Extra()
	} else {
		d.record.Extra = rows[0].extra()
	}
	d.checkStatedSplit(rows[0])
}

// commonCell returns what the rows say of a field. They may leave it empty, but must not differ.
func (d *draft) commonCell(rows []row, f field) string {
	common := ""
	for _, r := range rows {
		cell := r.cells[f]
		if cell != "" && common != "" && cell != common {
			d.fail(r.Line, "fields", "%q differs from that of an earlier row, but a dialog can have only one",
				d.columns[f])
			break
		}
		common = cmp.Or(common, cell)
	}
	return common
}

// checkStatedSplit warns if a column "split", which babizoo.yaml does not name, goes against the file's split.
func (d *draft) checkStatedSplit(r row) {
	for _, other := range r.others {
		if !sameName(other.Key, "split") {
			continue
		}
		stated, _ := rawjson.Unquote(other.Value)
		readAs := cmp.Or(d.record.Split, d.match.Split)
		if name := adapterkit.SplitName(stated); name != "" && readAs != "" && name != readAs {
			d.warnings = append(d.warnings, unified.Warningf(r.Line, "other-split",
				"the row says that it is of the split %q, but is read as %q; "+
					"to follow that column, name it as split among the columns in babizoo.yaml", stated, readAs))
		}
	}
}

func (d *draft) readRow(r *row) {
	if r.Err != nil {
		d.errs = append(d.errs, r.Err)
		return
	}
	d.warnings = append(d.warnings, r.warnings...)

	first := len(d.record.Dialog)
	if d.columns[textField] != "" {
		d.addTurn(r)
	} else {
		d.addExchange(r)
	}
	if d.isDialog() && first < len(d.record.Dialog) {
		d.record.Dialog[first].Extra = r.extra()
	}
}

// addExchange reads a row with a question and, if the table has the column, its reply. In a dialog, one of the two
// may be missing.
func (d *draft) addExchange(r *row) {
	hasUser := hasWords(r.cells[userField])
	hasReply := hasWords(r.cells[replyField])
	switch {
	case !hasUser && (!d.isDialog() || !hasReply || r.hasAnnotation()):
		d.failEmpty(r, userField)
		return
	case !hasReply && d.columns[replyField] != "" && (!d.isDialog() || r.cells[candidatesField] != ""):
		d.failEmpty(r, replyField)
		return
	}

	if hasUser {
		d.annotate(d.builder.Add(unified.User, r.cells[userField], 0), r)
	}
	if hasReply {
		d.markReply(d.builder.Add(unified.System, r.cells[replyField], 0), r)
	}
}

// addTurn reads a row that is one turn.
func (d *draft) addTurn(r *row) {
	role := d.roleOf(r)
	text := r.cells[textField]
	turn := d.builder.Add(role, text, 0)
	switch {
	case !hasWords(text) && !d.isDialog():
		d.failEmpty(r, textField)
	case !hasWords(text):
		d.warnings = append(d.warnings, unified.Warningf(r.Line, "empty-utterance", "the turn has no text"))
	case turn.IsReply():
		d.markReply(turn, r)
	case r.cells[candidatesField] != "":
		turn.Candidates = d.candidatesOf(r)
	}
	d.annotate(turn, r)
}

// roleOf returns the role of a row's speaker. The source's own word, if that is another, joins the other cells.
func (d *draft) roleOf(r *row) string {
	if d.columns[roleField] == "" {
		return unified.User
	}
	speaker := strings.TrimSpace(r.cells[roleField])
	role := cmp.Or(d.roles[strings.ToLower(speaker)], usualRole(speaker))
	switch {
	case role != "":
	case strings.EqualFold(speaker, unified.System):
		d.fail(r.Line, "role", "%q may be a system prompt or the side that replies: "+
			"give it as INSTRUCTION or SYSTEM under roles in babizoo.yaml", speaker)
	default:
		d.fail(r.Line, "role", "%q is %.40q, which has no role: give it one, such as USER or SYSTEM, "+
			"under roles in babizoo.yaml", d.columns[roleField], speaker)
	}
	if !strings.EqualFold(speaker, role) {
		r.others.Add(d.columns[roleField], rawjson.Quote(speaker))
	}
	return role
}

// usualRole returns the role of a speaker that needs no entry under roles, or "".
func usualRole(speaker string) string {
	role := strings.ToUpper(speaker)
	switch role {
	case unified.User, unified.Instruction, unified.Tool, unified.Narrator, unified.Role1, unified.Role2:
		return role
	case "HUMAN":
		return unified.User
	case "ASSISTANT", "BOT":
		return unified.System
	}
	if speaker == unified.System {
		return speaker
	}
	return ""
}

func hasWords(cell string) bool { return strings.TrimSpace(cell) != "" }

func (d *draft) failEmpty(r *row, f field) {
	d.fail(r.Line, "fields", "the row has nothing in the column %q", d.columns[f])
}

func (d *draft) fail(line int, rule, format string, args ...any) {
	d.errs = append(d.errs, unified.Errorf(line, rule, format, args...))
}
