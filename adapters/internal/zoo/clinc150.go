package zoo

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"regexp"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
)

// clinc150 reads one object that has all splits. The requests that are out of scope have lists of their own:
//
//	{"train": [["wake me at six", "alarm"]], "oos_train": [["how tall is a heron", "oos"]]}
//
// The side file domains.json, if it is there, lists the intents of each domain.
type clinc150 struct{}

func (clinc150) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "clinc150",
		Description: "CLINC150: requests to an assistant, with 150 intents and some that are out of scope",
		License:     "CC BY 3.0",
		Citation:    "Larson et al. An Evaluation Dataset for Intent Classification and Out-of-Scope Prediction. 2019",
		Subsets:     "full, small, imbalanced and oos_plus; what is out of scope is in full-oos and so on",
		Counts:      counts("full", 15_000, 3_000, 4_500),
	}
}

const clincDomains = "domains.json"

var (
	clincStart = regexp.MustCompile(`^\s*\{(\s*"\w+"\s*:\s*\[\s*\]\s*,)*\s*"(oos_)?(train|val|test)"\s*:\s*\[\s*\[\s*"`)
	clincMarks = regexp.MustCompile(`"(oos|translate|freeze_account|pto_request_status)"\s*\]`)
	// clincName captures the variant in a name such as data_small.json.
	clincName = regexp.MustCompile(`^data_(\w+)\.json$`)
)

func (clinc150) recognize(name string, head []byte) (adapters.Match, bool) {
	if baseName(name) == clincDomains {
		return sideFile(), bytes.HasPrefix(bytes.TrimSpace(head), []byte("{"))
	}
	if !clincStart.Match(head) {
		return adapters.Match{}, false
	}

	m := claim(head, clincMarks)
	m.Subset = adapterkit.FileSubset(name)
	if found := clincName.FindStringSubmatch(baseName(name)); found != nil {
		m.Subset = found[1]
	}
	return m, true
}

func (clinc150) read(f *file) error {
	domainOf := map[string]string{}
	err := f.readSide(clincDomains, "/*/*", func(path []string, intent *value) {
		domainOf[intent.Text()] = path[0]
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	return forEach(f, adapterkit.JSONItems(f.Text, "/*/*"), func(item adapterkit.JSONItem) {
		d := f.newDraft()
		split, isOutOfScope := strings.CutPrefix(item.Path[0], "oos_")
		d.Split = cmp.Or(adapterkit.SplitName(split), split)
		if isOutOfScope {
			d.Subset = f.Subset + "-oos"
		}

		pair := adapterkit.ParseValue(item.Chunk)
		turn := d.request(filled(pair.At(0)), filled(pair.At(1)))
		if domain, isKnown := domainOf[turn.ActiveIntents[0]]; isKnown {
			d.Domain = []string{domain}
		}
		f.add(d, pair)
	})
}
