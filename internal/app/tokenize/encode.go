package tokenize

import (
	"fmt"
	"slices"

	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/pretrained"
	"github.com/babizoo/babizoo/internal/data/tokenized"
	"github.com/babizoo/babizoo/unified"
)

// encodedBatch is the examples of a batch.
type encodedBatch struct {
	examples []tokenized.Example
	notes    notes
}

func (j *job) encodeBatch(b *batch) (*encodedBatch, error) {
	result := &encodedBatch{examples: make([]tokenized.Example, len(b.rows))}
	for i, row := range b.rows {
		example, finding := j.encode(row, &result.notes)
		if finding != nil {
			finding.File = b.file
			finding.Line = b.firstNumber + i
			finding.Message = fmt.Sprintf("%s: %s", row.id, finding.Message)
			return nil, finding
		}
		result.examples[i] = example
	}
	return result, nil
}

// encode returns a row's example, and adds to the notes what is unusual about it.
func (j *job) encode(row *textRow, n *notes) (tokenized.Example, *unified.Finding) {
	example := tokenized.Example{ID: row.id}
	var encoded pretrained.Encoded
	switch {
	case j.Seq2Seq:
		encoded, example.Labels = j.model.Pair(row.prompt, row.completion)
		n.UnknownTokens += j.countUnknown(example.Labels)
	case j.source.format == formatSeq:
		encoded = j.model.Example(row.prompt, row.completion)
	default:
		var err error
		if encoded, err = j.encodeChat(row); err != nil {
			return example, unified.Errorf(0, "chat-template", "%v", err)
		}
	}
	example.InputIDs = encoded.IDs
	if !j.Seq2Seq {
		example.Labels = j.labelsOf(encoded)
	}

	if len(encoded.IDs) == 0 {
		return example, unified.Errorf(0, "tokens", "the example has no tokens")
	}
	if j.Pack > 0 && len(encoded.IDs) > j.Pack {
		return example, unified.Errorf(0, "limit", `the example has %s, and does not fit in --pack %d; `+
			`make the rows with this tokenizer and "max_tokens: %[2]d" in the recipe, or with linearize --max-tokens`,
			human.Count(len(encoded.IDs), "token"), j.Pack)
	}

	n.UnknownTokens += j.countUnknown(example.InputIDs)
	n.addRow(row.id, encoded, tokenized.CountLoss(example.Labels) > 0)
	return example, nil
}

func (j *job) encodeChat(row *textRow) (pretrained.Encoded, error) {
	if j.Loss == LossAll { // then the replies need not be found
		for i := range row.chat.Messages {
			row.chat.Messages[i].IsLearned = false
		}
	}
	return j.model.Chat(row.chat)
}

func (j *job) labelsOf(encoded pretrained.Encoded) []int {
	if j.Loss == LossAll {
		return encoded.IDs
	}
	labels := slices.Repeat([]int{tokenized.NoLoss}, len(encoded.IDs))
	for _, span := range encoded.Learned {
		copy(labels[span.Start:span.End], encoded.IDs[span.Start:])
	}
	return labels
}

func (j *job) countUnknown(ids []int) int64 {
	unknown := j.model.Tokenizer.Unknown()
	var count int64
	for _, id := range ids {
		if id == unknown {
			count++
		}
	}
	return count
}
