package zoo

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/internal/origin"
	"github.com/babizoo/babizoo/unified"
)

// dialogRE reads a list of dialogs, each with pairs of names. The lists "r" and "t" are a pair's relations, and the
// words that reveal each:
//
//	[["Speaker 1: This is my brother Omar."],
//	 [{"x": "Speaker 1", "y": "Omar", "r": ["per:siblings"], "t": ["brother"], "rid": [16]}]]
type dialogRE struct{}

func (dialogRE) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "dialogre",
		Description: "DialogRE: scenes from a TV series, with the relations between those who speak or are named",
		License:     "for non-commercial research only",
		Citation:    "Yu, Sun, Cardie and Yu. Dialogue-Based Relation Extraction. 2020",
		Subsets:     "v2-en and v2-cn, by the folder; default elsewhere",
		Counts:      counts("v2-*", 1_073, 358, 357),
	}
}

var (
	dialogREMarks = regexp.MustCompile(`"x_type"\s*:\s*"(PER|GPE|ORG)"`)
	// dialogREFolder captures the version and the language.
	dialogREFolder = regexp.MustCompile(`/data_(v\d)/(en|cn)/`)
)

func (dialogRE) recognize(name string, head []byte) (adapters.Match, bool) {
	if !turnsStart.Match(head) || !hasKeys(head, "x", "y", "r") {
		return adapters.Match{}, false
	}

	m := claim(head, dialogREMarks)
	if folder := lastMatch(dialogREFolder, strings.ToLower(name)); folder != nil {
		m.Subset = folder[1] + "-" + folder[2]
		if folder[2] == "cn" { // this translation is the dataset's own
			m.SiblingOf = origin.SiblingIf(!dialogREMarks.Match(head), thisDataset)
			m.Note = "zh"
		}
	}
	return m, true
}

func (dialogRE) read(f *file) error {
	f.locale = cmp.Or(f.Note, f.locale)
	return f.readEach(f.items(), func(d *draft, dialog *value) {
		for _, line := range someItems(dialog.At(0)) {
			// One official line has a second colon after its speaker.
			turn := d.sayLine(doubledColon.ReplaceAllString(line.Text(), "$1"))
			if len(turn.Roles) == 1 {
				turn.Roles = speakerList.Split(turn.Roles[0], -1)
			}
		}

		for _, pair := range dialog.At(1).Items() {
			d.InstanceRelations = append(d.InstanceRelations, readRelatedPair(pair))
		}
		if d.InstanceRelations != nil {
			d.Tasks = []unified.Task{unified.TaskRRR}
		}
	})
}

var doubledColon = regexp.MustCompile(`^(Speaker \d+:):`)

func readRelatedPair(pair *value) unified.InstanceRelation {
	related := unified.InstanceRelation{Instance1: new(pair.Get("x").Text()), Instance2: new(pair.Get("y").Text())}
	triggers := optionalItems(pair.Get("t"))
	for i, name := range someItems(pair.Get("r")) {
		relation := unified.Relation{Relation: new(filled(name))}
		if i < len(triggers) && triggers[i].Text() != "" {
			relation.Trigger = new(triggers[i].Text())
		}
		related.Relations = append(related.Relations, relation)
	}
	return related
}
