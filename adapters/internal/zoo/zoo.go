// Package zoo reads the datasets from which DialogZoo's task families come, beyond the bAbI family.
//
// Each dataset has a file here, or shares one with the others of its format. It says what the dataset is, how its files
// are recognized, and how an item of theirs becomes a record. What all have in common is in recognize.go, file.go,
// rows.go, draft.go and downloads.go.
package zoo

import (
	"cmp"
	"context"
	"slices"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/origin"
)

// Adapters returns a new list of the adapters.
func Adapters() []adapters.Adapter {
	var all []adapters.Adapter
	for _, d := range []dataset{
		banking77{}, clinc150{}, hwu64{}, snips{},
		sgd{}, multiwoz22{}, convlab{}, dailyDialog{},
		squad{}, dream{}, meld{}, canard{},
		dialogRE{}, characterIdentification{}, aste{}, spider{}, sparc{},
		e2e{}, rnnlg{}, dialogSum{}, samsum{},
		top{}, alphaNLI{}, anli{},
	} {
		all = append(all, adapter{dataset: d})
	}
	return all
}

// dataset is what differs between the adapters.
type dataset interface {
	describe() adapters.Descriptor
	// recognize is given a head that is not nil.
	recognize(name string, head []byte) (adapters.Match, bool)
	read(f *file) error
}

type adapter struct {
	adapterkit.NoParser
	dataset dataset
}

// defaultSubset is the one subset of a dataset that has no others.
const defaultSubset = "default"

// Describe makes each adapter a fallback, since a program may have an adapter of its own for the same dataset.
func (a adapter) Describe() adapters.Descriptor {
	d := a.dataset.describe()
	d.Subsets = cmp.Or(d.Subsets, defaultSubset)
	d.Archives = downloads(d.Name)
	d.Collection = "zoo"
	d.Fallback = true
	return d
}

// Recognize never goes by the name alone, since nearly all these files are called train.json or the like.
func (a adapter) Recognize(name string, head []byte) (adapters.Match, bool) {
	if head == nil {
		return adapters.Match{}, false
	}
	m, ok := a.dataset.recognize(name, head)
	if m.SiblingOf == thisDataset {
		m.SiblingOf = a.dataset.describe().Name
	}
	return m, ok
}

func (a adapter) ReadRecords(_ context.Context, m adapters.Match, in adapters.Input, emit emitFunc) error {
	return a.dataset.read(&file{Match: m, Input: in, emit: emit, locale: origin.Locale(m, "en")})
}

// counts returns the published numbers of a subset's records. 0 stands for a split that has none.
func counts(subset string, train, validation, test int) []adapters.Count {
	all := []adapters.Count{
		{Subset: subset, Split: "train", N: train},
		{Subset: subset, Split: "validation", N: validation},
		{Subset: subset, Split: "test", N: test},
	}
	return slices.DeleteFunc(all, func(count adapters.Count) bool { return count.N == 0 })
}
