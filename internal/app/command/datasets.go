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
)

// allDatasets is the argument of datasets and download that stands for every dataset.
const allDatasets = "all"

const datasetsExamples = `  babizoo datasets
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
	datasets, err := a.findDatasets(names)
	if err != nil {
		return err
	}
	if format == "json" {
		encoder := jsonio.NewEncoder(a.stdout)
		encoder.SetIndent("", jsonIndent)
		return encoder.Encode(datasets)
	}

	var texts []string
	for _, dataset := range datasets {
		texts = append(texts, datasetText(dataset))
	}
	return a.print("%s", strings.Join(texts, "\n"))
}

// findDatasets returns the named datasets, in the order of the adapters. No name at all means every dataset.
func (a *app) findDatasets(names []string) ([]adapters.Descriptor, error) {
	wantsAll := len(names) == 0 || slices.Contains(names, allDatasets)
	var found []adapters.Descriptor
	var known []string
	for _, adapter := range a.adapters {
		dataset := adapter.Describe()
		known = append(known, dataset.Name)
		if wantsAll || slices.Contains(names, dataset.Name) {
			found = append(found, dataset)
		}
	}

	for _, name := range names {
		if name != allDatasets && !slices.Contains(known, name) {
			return nil, fault.Usagef("there is no dataset %q; there are %s", name, strings.Join(known, ", "))
		}
	}
	return found, nil
}

// datasetText returns a dataset's paragraph in the list.
func datasetText(d adapters.Descriptor) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n  %s", d.Name, d.Description)

	startField := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&text, "\n  %-9s %s", label, value)
		}
	}
	startField("licence", d.License)
	startField("cite", d.Citation)
	startField("subsets", d.Subsets)
	for _, archive := range d.Archives {
		startField("download", archive.File)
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
