package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/jsonio"
	"github.com/babizoo/babizoo/internal/base/license"
)

// allDatasets is the argument that stands for every dataset. For download, it leaves out those of a collection.
const allDatasets = "all"

const datasetsExamples = `  babizoo datasets
  babizoo datasets zoo
  babizoo datasets cbt --format json`

func (a *app) datasetsCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:     "datasets [NAME...]",
		Short:   "List the datasets, with licence, citation, subsets and published counts",
		Example: datasetsExamples,
		RunE: func(_ *cobra.Command, names []string) error {
			return a.runDatasets(names, format)
		},
	}
	addChoiceFlag(cmd, &format, "format", "how to print the list", "text", "json")
	return cmd
}

func (a *app) runDatasets(names []string, format string) error {
	wantsAll := len(names) == 0 || slices.Contains(names, allDatasets)
	datasets, err := a.findDatasets(names, func(adapters.Descriptor) bool { return wantsAll })
	if err != nil {
		return err
	}
	if format == "json" {
		encoder := jsonio.NewEncoder(a.stdout)
		encoder.SetIndent("", jsonIndent)
		return encoder.Encode(listedDatasets(datasets))
	}

	var texts []string
	for _, dataset := range datasets {
		texts = append(texts, datasetText(dataset))
	}
	return a.print("%s", strings.Join(texts, "\n"))
}

// listedDataset is a dataset in the JSON list.
type listedDataset struct {
	adapters.Descriptor
	NonCommercial bool `json:"non_commercial"`
}

func listedDatasets(datasets []adapters.Descriptor) []listedDataset {
	var listed []listedDataset
	for _, d := range datasets {
		listed = append(listed, listedDataset{Descriptor: d, NonCommercial: license.IsNonCommercial(d.License)})
	}
	return listed
}

// findDatasets returns the named datasets, those of the named collections, and those that isWanted takes besides. They
// are in the order of the adapters.
func (a *app) findDatasets(names []string, isWanted func(adapters.Descriptor) bool) ([]adapters.Descriptor, error) {
	var all []adapters.Descriptor
	var known []string
	for _, adapter := range a.adapters {
		dataset := adapter.Describe()
		all = append(all, dataset)
		known = append(known, dataset.Name)
	}

	isNamed := map[string]bool{}
	for _, name := range names {
		isFound := name == allDatasets
		for _, d := range all {
			// A dataset's own name goes before that of a collection.
			if d.Name == name || (d.Collection == name && name != "" && !slices.Contains(known, name)) {
				isNamed[d.Name] = true
				isFound = true
			}
		}
		if !isFound {
			return nil, fault.Usagef("there is no dataset %q; there are %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(all, func(d adapters.Descriptor) bool { return !isNamed[d.Name] && !isWanted(d) }), nil
}

// datasetText returns a dataset's paragraph in the list.
func datasetText(d adapters.Descriptor) string {
	const maxListedDownloads = 3

	var text strings.Builder
	fmt.Fprintf(&text, "%s\n  %s", d.Name, d.Description)

	startField := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&text, "\n  %-9s %s", label, value)
		}
	}
	startField("licence", d.License)
	if license.IsNonCommercial(d.License) {
		text.WriteString(" (" + license.NonCommercialMark + ")")
	}
	startField("cite", d.Citation)
	startField("subsets", d.Subsets)
	for _, archive := range d.Archives[:min(len(d.Archives), maxListedDownloads)] {
		startField("download", archive.File)
	}
	if more := len(d.Archives) - maxListedDownloads; more > 0 {
		text.WriteString(", and " + human.Count(more, "more file"))
	}

	// The counts of a subset share a line, such as "records   task6: train 1,618, validation 500".
	for i, count := range d.Counts {
		continuesLine := i > 0 && count.Subset == d.Counts[i-1].Subset
		switch {
		case continuesLine:
			text.WriteString(",")
		case count.Replies:
			startField("answers", count.Subset+":")
		default:
			startField("records", count.Subset+":")
		}
		fmt.Fprintf(&text, " %s %s", count.Split, human.Number(count.N))
	}
	return text.String() + "\n"
}
