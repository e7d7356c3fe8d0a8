package zoo

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

// This file has the two datasets of inference. Their names are alike, and their tasks are not.

// alphaNLI reads JSONL with two observations, and two hypotheses of what came between them:
//
//	{"obs1": "Omar set out.", "obs2": "He came home wet.", "hyp1": "It rained.", "hyp2": "The sun shone."}
//
// The same line of the side file <name>-labels.lst has 1 or 2, for the likelier hypothesis.
type alphaNLI struct{}

// anli reads JSONL. The gold is "label", while "model_label" is the answer of a model that was fooled:
//
//	{"uid": "1", "context": "Every ferry has left.", "hypothesis": "One is here.", "label": "c", "model_label": "n"}
type anli struct{}

func (alphaNLI) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "alphanli",
		Description: "Abductive NLI: the start and the end of a story, and two guesses at what happened in between",
		License:     "not known",
		Citation:    "Bhagavatula et al. Abductive Commonsense Reasoning. 2020",
		Counts:      counts(defaultSubset, 169_654, 1_532, 0),
	}
}

func (anli) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "anli",
		Description: "Adversarial NLI: premises and hypotheses that people wrote to fool a model",
		License:     "CC BY-NC 4.0",
		Citation: "Nie, Williams, Dinan, Bansal, Weston and Kiela. " +
			"Adversarial NLI: A New Benchmark for Natural Language Understanding. 2020",
		Subsets: "R1, R2 and R3, by the folder",
		Counts:  slices.Concat(counts("R[12]", 0, 1_000, 1_000), counts("R3", 0, 1_200, 1_200)),
	}
}

const alphaLabelsEnding = "-labels.lst"

var (
	alphaMarks = regexp.MustCompile(`"story_id"\s*:\s*"[0-9a-f]{8}-`)
	anliMarks  = regexp.MustCompile(`"emturk"`)
	anliRound  = regexp.MustCompile(`^r\d$`)
)

func (alphaNLI) recognize(name string, head []byte) (adapters.Match, bool) {
	if strings.HasSuffix(baseName(name), alphaLabelsEnding) {
		return sideFile(), true
	}
	return claimObjects(head, alphaMarks, "obs1", "obs2", "hyp1", "hyp2")
}

func (anli) recognize(name string, head []byte) (adapters.Match, bool) {
	m, ok := claimObjects(head, anliMarks, "uid", "context", "hypothesis", "label")
	if folder := adapterkit.FolderName(name); anliRound.MatchString(folder) {
		m.Subset = strings.ToUpper(folder)
	}
	return m, ok
}

func (alphaNLI) read(f *file) error {
	name := path.Base(f.Path)
	labels, err := f.openLabels(strings.TrimSuffix(name, path.Ext(name)) + alphaLabelsEnding)
	if err != nil {
		return err
	}
	defer labels.close()

	keys := numbered(1, "hyp1", "hyp2")
	err = forEach(f, f.items(), func(item *value) {
		d := f.newDraft()
		likelier, err := labels.next(keys)
		if err == nil && len(likelier) != 1 {
			err = labels.errorf("the line must have one label")
		}
		if err != nil {
			f.send(d.item(item.Line(), string(item.Raw()), err))
			return
		}

		d.say("BEGINNING", filled(item.Get("obs1")))
		d.say("ENDING", filled(item.Get("obs2")))
		turn := d.answer(unified.TaskNLI, filled(item.Get(likelier[0])))
		turn.Candidates = []string{filled(item.Get("hyp1")), filled(item.Get("hyp2"))}
		f.add(d, item)
	})
	if err != nil {
		return err
	}
	return labels.finish()
}

func (anli) read(f *file) error {
	labels := []string{"entailment", "neutral", "contradiction"}

	return f.readEach(f.items(), func(d *draft, item *value) {
		d.say("PREMISE", filled(item.Get("context")))
		d.say("HYPOTHESIS", filled(item.Get("hypothesis")))

		written := item.Get("label").Text()
		gold := slices.IndexFunc(labels, func(label string) bool { return written == label || written == label[:1] })
		if gold < 0 {
			item.Get("label").Failf("fields", "is %.20q, but must be e, n or c", written)
			return
		}
		turn := d.answer(unified.TaskNLI, labels[gold])
		turn.Candidates = slices.Clone(labels)
	})
}
