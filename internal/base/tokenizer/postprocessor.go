package tokenizer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Frame is the ids that go around a sequence, such as those of BERT's [CLS] and [SEP].
type Frame struct {
	Before, After []int
}

// postProcessorOptions has the keys that bear on the ids of a single sequence. The others are about offsets and pairs.
type postProcessorOptions struct {
	Type       string           `json:"type"`
	Processors []jsontext.Value `json:"processors"`

	Single []struct {
		Special  *templateItem `json:"SpecialToken"`
		Sequence *templateItem `json:"Sequence"`
	} `json:"single"`
	SpecialTokens map[string]struct {
		IDs []int `json:"ids"`
	} `json:"special_tokens"`

	// These are a token and its id.
	CLS [2]any `json:"cls"`
	SEP [2]any `json:"sep"`
}

type templateItem struct {
	Name string `json:"id"`
}

func parsePostProcessor(text jsontext.Value, size int) (Frame, error) {
	var f Frame
	if isNull(text) {
		return f, nil
	}
	if err := f.add(text); err != nil {
		return f, err
	}
	for _, id := range slices.Concat(f.Before, f.After) {
		if id < 0 || id >= size {
			return f, fmt.Errorf("the id %d is not in the vocab", id)
		}
	}
	return f, nil
}

// add puts a further post-processor's ids around those of the frame.
func (f *Frame) add(text jsontext.Value) error {
	var o postProcessorOptions
	if err := json.Unmarshal(text, &o); err != nil {
		return explain(err)
	}

	switch o.Type {
	case "ByteLevel": // it changes only offsets
		return nil
	case "TemplateProcessing":
		return f.addTemplate(o)
	case "BertProcessing":
		cls, hasCLS := o.CLS[1].(float64)
		sep, hasSEP := o.SEP[1].(float64)
		if !hasCLS || !hasSEP {
			return errors.New("BertProcessing lacks the id of cls or sep")
		}
		f.wrap(Frame{Before: []int{int(cls)}, After: []int{int(sep)}})
		return nil
	case "Sequence":
		for _, inner := range o.Processors {
			if err := f.add(inner); err != nil {
				return err
			}
		}
		return nil
	case "":
		return errors.New(`there is no "type"`)
	}
	return unsupported(o.Type)
}

func (f *Frame) addTemplate(o postProcessorOptions) error {
	var outer Frame
	side := &outer.Before
	sequences := 0
	for _, item := range o.Single {
		if item.Special == nil {
			sequences++
			side = &outer.After
			continue
		}
		token, isListed := o.SpecialTokens[item.Special.Name]
		if !isListed {
			return fmt.Errorf("special_tokens lacks %q", item.Special.Name)
		}
		*side = append(*side, token.IDs...)
	}
	if sequences != 1 {
		return unsupported(fmt.Sprintf("a TemplateProcessing that has the sequence %d times", sequences))
	}
	f.wrap(outer)
	return nil
}

func (f *Frame) wrap(outer Frame) {
	f.Before = slices.Concat(outer.Before, f.Before)
	f.After = slices.Concat(f.After, outer.After)
}
