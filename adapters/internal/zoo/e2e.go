package zoo

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

// e2e reads CSV with a meaning representation, and a text that puts it into words:
//
//	mr,ref
//	"name[The Heron], eatType[pub]",The Heron is a pub.
//
// testset.csv has only the first column, and gives way to testset_w_refs.csv.
type e2e struct{}

func (e2e) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "e2e",
		Description: "E2E: facts about restaurants, each with a text that people wrote of them",
		License:     "CC BY-SA 4.0",
		Citation:    "Novikova, Dušek and Rieser. The E2E Dataset: New Challenges for End-to-End Generation. 2017",
		Counts:      counts(defaultSubset, 42_061, 4_672, 4_693),
	}
}

var (
	e2eMarks = regexp.MustCompile(`(eatType|familyFriendly|priceRange)\[`)
	e2eName  = regexp.MustCompile(`^(train|dev|test)set`)
	// e2eSlot captures the name and the value of the first slot.
	e2eSlot = regexp.MustCompile(`^\s*([^\[\],]+)\[([^\[\]]*)\]\s*(?:,|$)`)
)

func (e2e) recognize(name string, head []byte) (adapters.Match, bool) {
	m, ok := columns{"mr", "ref"}.claim(head, e2eMarks)
	if !ok {
		m, ok = columns{"mr"}.claim(head, e2eMarks)
		m.Repack = true
		ok = ok && e2eMarks.Match(head)
	}
	if split := e2eName.FindStringSubmatch(baseName(name)); split != nil {
		m.Split = adapterkit.SplitName(split[1])
	}
	return m, ok && bytes.ContainsRune(head, '[')
}

func (e2e) read(f *file) error {
	if f.Repack {
		return f.readEach(f.rows(columns{"mr"}), func(d *draft, row *value) {
			d.warnf("no-reply", "the row has no text, and so gives no example; testset_w_refs.csv has the texts")
			d.describeAct(row.Get("mr").Text(), readE2EAct(row.Get("mr")), "")
		})
	}
	return f.readEach(f.rows(columns{"mr", "ref"}), func(d *draft, row *value) {
		d.describeAct(row.Get("mr").Text(), readE2EAct(row.Get("mr")), filled(row.Get("ref")))
	})
}

func readE2EAct(cell *value) unified.DialogAct {
	act := unified.DialogAct{Act: new("inform")}
	for rest := filled(cell); rest != ""; {
		slot := e2eSlot.FindStringSubmatch(rest)
		if slot == nil {
			cell.Failf("fields", "%.40q is not a slot such as name[The Heron]", rest)
			break
		}
		act.SlotValueTable = append(act.SlotValueTable, newSlot(strings.TrimSpace(slot[1]), slot[2]))
		rest = rest[len(slot[0]):]
	}
	return act
}

// describeAct makes a record of data to text. The act as it is written is the knowledge, and so the prompt. Without a
// text, the record is no example.
func (d *draft) describeAct(written string, act unified.DialogAct, text string) *unified.Turn {
	d.Knowledge = &unified.Knowledge{Type: "text", Text: &written}
	turn := d.builder.Add(unified.System, text, 0)
	turn.DialogActs = []unified.DialogAct{act}
	if text != "" {
		turn.Tasks = []unified.Task{unified.TaskDT}
	}
	return turn
}
