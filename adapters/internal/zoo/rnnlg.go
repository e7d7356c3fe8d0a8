package zoo

import (
	"bytes"
	"io"
	"regexp"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

// rnnlg reads a list of an act, a person's text for it, and a text that rules have made. Lines of # come first, so the
// files are not quite JSON:
//
//	# Copyright ...
//	[["inform(name='the heron';area=quay)", "the heron is on the quay", "the heron is a place in quay"]]
type rnnlg struct{}

func (rnnlg) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "rnnlg",
		Description: "RNNLG: a system's acts about restaurants, hotels, laptops and TVs, each put into words",
		License:     "Apache 2.0",
		Citation:    "Wen et al. Multi-domain Neural Network Language Generation for Spoken Dialogue Systems. 2016",
		Subsets:     "restaurant, hotel, laptop and tv, by the folder",
	}
}

var (
	rnnlgStart = regexp.MustCompile(`^\s*(#.*\n\s*)*\[\s*\[\s*"\??\w+\(.*?\)"\s*,\s*"`)
	rnnlgMarks = regexp.MustCompile(`Cambridge Dialogue Systems|kidsallowed|dogsallowed|hasusbport|batteryrating`)
	// rnnlgAct captures the name of an act, and its slots.
	rnnlgAct = regexp.MustCompile(`(?s)^(\??\w+)\((.*)\)$`)
)

func (rnnlg) recognize(name string, head []byte) (adapters.Match, bool) {
	if !rnnlgStart.Match(head) {
		return adapters.Match{}, false
	}
	m := claim(head, rnnlgMarks)
	m.Subset = adapterkit.FileSubset(name)
	return m, true
}

func (rnnlg) read(f *file) error {
	text, err := withoutComments(f.Text)
	if err != nil {
		return err
	}
	return f.readEach(valuesAt(text, "/*"), func(d *draft, item *value) {
		d.Domain = []string{strings.ToLower(f.Subset)}
		turn := d.describeAct(item.At(0).Text(), readRNNLGAct(item.At(0)), filled(item.At(1)))
		if ruleBased := item.At(2); ruleBased.Exists() {
			turn.Extra = adapterkit.Object{textMember("rule_based", ruleBased.Text())}.Extra()
		}
	})
}

// withoutComments returns a text whose opening lines of # are blank, so that the later lines keep their numbers.
func withoutComments(text io.Reader) (io.Reader, error) {
	const maxOpeningBytes = 64 << 10 // as much as recognize has seen

	opening, err := io.ReadAll(io.LimitReader(text, maxOpeningBytes))
	if err != nil {
		return nil, err
	}
	comments := openingComments.Find(opening)
	blank := bytes.Repeat([]byte("\n"), bytes.Count(comments, []byte("\n")))
	return io.MultiReader(bytes.NewReader(blank), bytes.NewReader(opening[len(comments):]), text), nil
}

var openingComments = regexp.MustCompile(`^\s*(#.*\n\s*)*`)

// readRNNLGAct allows a slot to repeat, to lack a value, and to have a quote at only one end of its value.
func readRNNLGAct(written *value) unified.DialogAct {
	found := rnnlgAct.FindStringSubmatch(written.Text())
	if found == nil {
		written.Failf("fields", "%.40q is not an act such as inform(area=north)", written.Text())
		return unified.DialogAct{}
	}

	act := unified.DialogAct{Act: &found[1]}
	for slot := range strings.FieldsFuncSeq(found[2], func(r rune) bool { return r == ';' }) {
		name, text, hasValue := strings.Cut(slot, "=")
		if hasValue {
			act.SlotValueTable = append(act.SlotValueTable, newSlot(name, strings.Trim(text, "'")))
		} else {
			act.SlotValueTable = append(act.SlotValueTable, newSlot(name))
		}
	}
	return act
}
