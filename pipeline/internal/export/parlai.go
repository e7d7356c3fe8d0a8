package export

import (
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// ParlAI writes ParlAI's text format, with a file for each split. A record's gold replies are the lines of one
// episode.
type ParlAI struct {
	// Tasks, if given, are the task families to write. Their examples that are not replies are then written too,
	// each as an episode of its own.
	Tasks []unified.Task
}

// episodeDone ends the last line of an episode.
const episodeDone = "\tepisode_done:True"

var escapeParlAI = strings.NewReplacer("\t", `\t`, "\n", `\n`, "|", "__PIPE__")

// Refuses implements Format. ParlAI can express every record.
func (ParlAI) Refuses(corpus.File, *unified.Record) string { return "" }

// Write implements Format.
func (f ParlAI) Write(ctx context.Context, s *Subset) error {
	linearizer, err := linearize.New(linearize.Options{Tasks: f.Tasks})
	if err != nil {
		return err
	}
	for _, shards := range s.splits() {
		if err := f.writeSplit(ctx, s, shards, linearizer); err != nil {
			return err
		}
	}
	return nil
}

func (f ParlAI) writeSplit(
	ctx context.Context, s *Subset, shards []corpus.File, linearizer *linearize.Linearizer,
) error {
	split := shards[0].Split
	out, err := s.folder.Begin(ctx, s.entry(corpus.KindText, split, path.Join(s.dataset, s.name, split+".txt")))
	if err != nil {
		return err
	}
	defer out.Abort()

	var rows int64
	for r, err := range s.records(ctx, shards...) {
		if err != nil {
			return err
		}
		lines := f.episode(r)
		if len(f.Tasks) == 0 {
			s.result.Omitted += countExamples(r) - int64(len(lines))
		} else {
			lines, err = appendNonReplies(lines, r, linearizer)
			if err != nil {
				return err
			}
		}
		if len(lines) == 0 {
			continue
		}
		if _, err := io.WriteString(out, strings.Join(lines, "\n")+"\n"); err != nil {
			return err
		}
		rows += int64(len(lines))
	}
	s.result.Examples += rows
	return s.finishFile(out, rows)
}

// episode returns a line for each gold reply. A line's text is only what was said since the line before, because
// ParlAI keeps the history itself.
func (f ParlAI) episode(r *unified.Record) []string {
	var lines []string
	text := knowledgeLines(r)
	for reply, before := range exchanges(r) {
		for _, i := range before {
			text = append(text, r.Dialog[i].Utterance)
		}
		turn := &r.Dialog[reply]
		if len(f.Tasks) > 0 && !slices.Contains(f.Tasks, dialog.ReplyTask(turn)) {
			// A reply of another family gets no line, but is still part of the history.
			text = append(text, turn.Utterance)
			continue
		}
		lines = append(lines, replyLine(r, reply, strings.Join(text, "\n")))
		text = nil
	}
	if len(lines) > 0 {
		lines[len(lines)-1] += episodeDone
	}
	return lines
}

// replyLine returns the line in which the turn at index reply answers the text.
func replyLine(r *unified.Record, reply int, text string) string {
	turn := &r.Dialog[reply]
	labels := []string{turn.Utterance}
	if turn.AnswerKind == unified.AnswerAny { // ParlAI takes any one of the labels as right
		labels = turn.Answers
	}

	fields := []string{parlaiField("text", text), parlaiField("labels", labels...)}
	if len(turn.Candidates) > 0 {
		fields = append(fields, parlaiField("label_candidates", turn.Candidates...))
	}
	if reward := rewardText(r, reply); reward != "" {
		fields = append(fields, parlaiField("reward", reward))
	}
	return strings.Join(fields, "\t")
}

// rewardText returns the reward of the teacher's feedback on a reply, or else the reply's own, or else "".
func rewardText(r *unified.Record, reply int) string {
	if reply+1 < len(r.Dialog) {
		feedback := &r.Dialog[reply+1]
		if feedback.Has(unified.Teacher) && feedback.Reward != nil {
			return dialog.RewardText(feedback)
		}
	}
	return dialog.RewardText(&r.Dialog[reply])
}

// appendNonReplies appends an episode of one line for each of the record's examples that is not a reply.
func appendNonReplies(lines []string, r *unified.Record, linearizer *linearize.Linearizer) ([]string, error) {
	for example, err := range linearizer.Examples(r) {
		if err != nil {
			return nil, findings.WithRecordID(r, err)
		}
		isReply := example.TurnIndex != nil && dialog.ReplyTask(&r.Dialog[*example.TurnIndex]) == example.Task
		if isReply {
			continue
		}
		text := parlaiField("text", strings.TrimSuffix(example.Prompt, "\n"))
		labels := parlaiField("labels", example.Completion)
		lines = append(lines, text+"\t"+labels+episodeDone)
	}
	return lines, nil
}

// parlaiField returns "key:value|value", with the values escaped.
func parlaiField(key string, values ...string) string {
	escaped := make([]string, len(values))
	for i, value := range values {
		escaped[i] = escapeParlAI.Replace(value)
	}
	return key + ":" + strings.Join(escaped, "|")
}
