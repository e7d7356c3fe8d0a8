package parlai

import (
	"io"
	"iter"
	"strings"

	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/rawjson"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

var escaper = strings.NewReplacer("\t", `\t`, "\n", `\n`, "|", "__PIPE__")

// WriteSource implements adapters.SourceWriter. The fields have their values back, in one fixed order.
func (adapter) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	return tsv.WriteRecords(out, records, writeEpisode)
}

func writeEpisode(w *tsv.Writer, record *unified.Record) {
	for turn, reply := range tsv.Exchanges(record) {
		fields := []string{field(textKey, turn.Utterance)}
		last := turn
		if reply != nil {
			last = reply
			fields = append(fields, field(labelsKey, reply.Answers...))
		}

		if len(last.Candidates) > 0 {
			fields = append(fields, field(candidatesKey, last.Candidates...))
		}
		if last.Reward != nil {
			fields = append(fields, field(rewardKey, tsv.FormatReward(last.Reward)))
		}
		extra, _ := adapterkit.Members(last.Extra)
		for _, member := range extra {
			value, _ := rawjson.Unquote(member.Value)
			fields = append(fields, field(member.Key, value))
		}
		if last == &record.Dialog[len(record.Dialog)-1] {
			fields = append(fields, field(doneKey, "True"))
		}
		w.Line(fields...)
	}
}

func field(key string, values ...string) string {
	escaped := make([]string, len(values))
	for i, value := range values {
		escaped[i] = escaper.Replace(value)
	}
	return key + ":" + strings.Join(escaped, tsv.ListSeparator)
}
