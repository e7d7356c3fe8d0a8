package export

import (
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// ParlAI writes ParlAI's text format. A record's gold replies are the lines of one episode.
type ParlAI struct {
	// Tasks, if given, are the families to write. An example that is no reply is an episode of its own.
	Tasks []unified.Task
}

var escapeParlAI = strings.NewReplacer("\t", `\t`, "\n", `\n`, "|", "__PIPE__")

func field(key string, values ...string) string {
	escaped := make([]string, len(values))
	for i, value := range values {
		escaped[i] = escapeParlAI.Replace(value)
	}
	return key + ":" + strings.Join(escaped, "|")
}

const episodeDone = "\tepisode_done:True"

// Refuses implements Format.
func (ParlAI) Refuses(corpus.File, *unified.Record) string { return "" }

// Write implements Format.
func (f ParlAI) Write(_ context.Context, s *Subset) error {
	linearizer, err := linearize.New(linearize.Options{Tasks: f.Tasks})
	if err != nil {
		return err
	}
	for shards := range s.splits() {
		first := shards[0]
		err := s.Put(entry(first, corpus.KindText, path.Join(first.Dataset, first.Subset, first.Split+".txt")), func(out io.Writer) (rows int64, err error) {
			err = each(s.Records(shards...), func(r *unified.Record) error {
				lines := f.episode(r)
				if len(f.Tasks) == 0 {
					s.Omitted += countExamples(r) - int64(len(lines))
				} else if lines, err = f.appendOthers(lines, r, linearizer); err != nil {
					return err
				}
				if rows += int64(len(lines)); len(lines) > 0 {
					_, err = io.WriteString(out, strings.Join(lines, "\n")+"\n")
				}
				return err
			})
			s.Examples += rows
			return rows, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// episode returns a line for each gold reply. Its text is only what is new: ParlAI keeps the history.
func (f ParlAI) episode(r *unified.Record) (lines []string) {
	text := knowledgeLines(r)
	for i, before := range exchanges(r) {
		for _, earlier := range before {
			text = append(text, r.Dialog[earlier].Utterance)
		}
		reply := &r.Dialog[i]
		if len(f.Tasks) > 0 && !slices.Contains(f.Tasks, dialog.ReplyTask(reply)) {
			text = append(text, reply.Utterance)
			continue
		}
		labels := []string{reply.Utterance}
		if reply.AnswerKind == unified.AnswerAny { // to ParlAI, each label alone is right
			labels = reply.Answers
		}
		fields := []string{field("text", strings.Join(text, "\n")), field("labels", labels...)}
		if len(reply.Candidates) > 0 {
			fields = append(fields, field("label_candidates", reply.Candidates...))
		}
		if i+1 < len(r.Dialog) && r.Dialog[i+1].Has(unified.Teacher) && r.Dialog[i+1].Reward != nil {
			reply = &r.Dialog[i+1] // the feedback carries the reward
		}
		if reply.Reward != nil {
			fields = append(fields, field("reward", dialog.RewardText(reply)))
		}
		lines, text = append(lines, strings.Join(fields, "\t")), nil
	}
	if lines != nil {
		lines[len(lines)-1] += episodeDone
	}
	return lines
}

func (f ParlAI) appendOthers(lines []string, r *unified.Record, linearizer *linearize.Linearizer) ([]string, error) {
	for e, err := range linearizer.Examples(r) {
		if err != nil {
			return nil, err
		}
		if e.TurnIndex == nil || dialog.ReplyTask(&r.Dialog[*e.TurnIndex]) != e.Task {
			lines = append(lines, field("text", strings.TrimSuffix(e.Prompt, "\n"))+"\t"+field("labels", e.Completion)+episodeDone)
		}
	}
	return lines, nil
}
