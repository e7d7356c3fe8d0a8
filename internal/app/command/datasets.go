package command

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/app/download"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/store"
)

// describe returns the descriptors of the named datasets; of all for no name, or for "all".
func (a *app) describe(names []string) (chosen []adapters.Descriptor, err error) {
	known := []string{"all"}
	for _, adapter := range a.adapters {
		d := adapter.Describe()
		if known = append(known, d.Name); len(names) == 0 || slices.Contains(names, "all") || slices.Contains(names, d.Name) {
			chosen = append(chosen, d)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fault.Usagef("there is no dataset %q; there are %s", name, strings.Join(known[1:], ", "))
		}
	}
	return chosen, nil
}

func (a *app) datasetsCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:     "datasets [NAME...]",
		Short:   "List the datasets, with licence, citation, subsets and published counts",
		Example: "  babizoo datasets\n  babizoo datasets cbt --format json",
		RunE: func(_ *cobra.Command, names []string) error {
			chosen, err := a.describe(names)
			if err != nil {
				return err
			}
			if format == "json" {
				encoder := json.NewEncoder(a.stdout)
				encoder.SetIndent("", "  ")
				encoder.SetEscapeHTML(false)
				return encoder.Encode(chosen)
			}
			var texts []string
			for _, d := range chosen {
				texts = append(texts, datasetText(d))
			}
			return a.print("%s", strings.Join(texts, "\n"))
		},
	}
	addChoice(cmd, &format, "format", "how to print the list", "text", "json")
	return cmd
}

func datasetText(d adapters.Descriptor) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n  %s", d.Name, d.Description)
	field := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&text, "\n  %-9s %s", label, value)
		}
	}
	field("licence", d.License)
	field("cite", d.Citation)
	field("subsets", d.Subsets)
	for _, archive := range d.Archives {
		field("download", archive.File)
	}
	for i, count := range d.Counts {
		switch {
		case i > 0 && count.Subset == d.Counts[i-1].Subset:
			text.WriteString(",")
		case count.Replies:
			field("answers", count.Subset+":")
		default:
			field("records", count.Subset+":")
		}
		fmt.Fprintf(&text, " %s %s", count.Split, human.Number(count.N))
	}
	return text.String() + "\n"
}

func (a *app) downloadCommand() *cobra.Command {
	client := download.Client{Pause: time.Second, Stall: time.Minute}
	cmd := &cobra.Command{
		Use:   "download NAME... -o DIR",
		Short: "Fetch the datasets' official archives",
		Long: "Fetch the archives of the named datasets, or of all, and print their paths. Mirrors are tried in order,\n" +
			"broken transfers are resumed, and a file is kept only if its SHA-256 is right.\n\n" +
			"The public links are untried, and links in this family die often.",
		Example: "  babizoo download babi dialog_babi -o data\n  babizoo download all --mirror https://files.example.org/babi -o data",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, names []string) error {
			chosen, err := a.describe(names)
			if err != nil {
				return err
			}
			if client.Retries < 0 {
				return fault.Usagef("--retries cannot be negative")
			}
			if store.IsURL(client.Folder) {
				return fault.Usagef("download writes to this machine only; copy the archives to %s afterwards", client.Folder)
			}
			var archives []adapters.Archive
			for _, d := range chosen {
				if len(d.Archives) == 0 && slices.Contains(names, d.Name) {
					return fault.Usagef("%s is a format for your own files, and has nothing to download", d.Name)
				}
				archives = append(archives, d.Archives...)
			}
			var failures []error
			for _, archive := range archives { // one dead link should not cost the other datasets
				var finish func()
				client.Progress, finish = a.progress(archive.File)
				client.Warn = func(message string) { a.printDiagnostic("warning: %s", message) }
				name, err := client.Fetch(cmd.Context(), archive)
				if finish(); err == nil {
					err = a.print("%s\n", name)
				}
				failures = append(failures, err)
			}
			return errors.Join(failures...)
		},
	}
	addOutput(cmd, &client.Folder)
	cmd.Flags().StringArrayVar(&client.Mirrors, "mirror", nil, "fetch from below this `URL`, and not from the public links (repeatable)")
	cmd.Flags().IntVar(&client.Retries, "retries", 3, "try a failing link `N` more times")
	return cmd
}
