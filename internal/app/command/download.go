package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/app/download"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/store"
)

const downloadHelp = "" +
	"Fetch the files of the named datasets, and print their paths. \"all\" names the bAbI family, and \"zoo\"\n" +
	"DialogZoo's other sources. Mirrors are tried in order, broken transfers are resumed, and a file is kept only\n" +
	"if its SHA-256 is right. Where none is known, a warning says so.\n\n" +
	"The public links are untried, and such links die often."

const downloadExamples = `  babizoo download babi dialog_babi -o data
  babizoo download zoo -o data
  babizoo download all --mirror https://files.example.org/babi -o data`

func (a *app) downloadCommand() *cobra.Command {
	client := download.Client{Pause: time.Second, Stall: time.Minute}
	cmd := &cobra.Command{
		Use:     "download NAME... -o DIR",
		Short:   "Fetch the datasets' official archives",
		Long:    downloadHelp,
		Example: downloadExamples,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, names []string) error {
			return a.runDownload(cmd.Context(), names, client)
		},
	}
	addOutputFlag(cmd, &client.Folder)

	flags := cmd.Flags()
	flags.StringArrayVar(&client.Mirrors, "mirror", nil,
		"fetch from below this `URL`, and not from the public links (repeatable)")
	flags.IntVar(&client.Retries, "retries", 3, "try a failing link `N` more times")
	return cmd
}

func (a *app) runDownload(ctx context.Context, names []string, client download.Client) error {
	datasets, err := a.findDatasets(names, func(d adapters.Descriptor) bool {
		return d.Collection == "" && slices.Contains(names, allDatasets)
	})
	if err != nil {
		return err
	}
	if client.Retries < 0 {
		return fault.Usagef("--retries cannot be negative")
	}
	if store.IsURL(client.Folder) {
		return fault.Usagef("download writes to this machine only; copy the archives to %s afterwards", client.Folder)
	}

	for _, dataset := range datasets {
		// "download all" passes over a dataset without archives. Only asking for one by name is a mistake.
		if len(dataset.Archives) == 0 && slices.Contains(names, dataset.Name) {
			return fault.Usagef("%s is a format for your own files, and has nothing to download", dataset.Name)
		}
	}

	// One dead link must not keep the user from the other datasets.
	var errs []error
	for _, dataset := range datasets {
		errs = append(errs, a.fetchDataset(ctx, client, dataset))
	}
	return errors.Join(errs...)
}

// fetchDataset goes on after a failure, but not after several in a row. A dataset can have hundreds of files on one
// server, and each would wait for its retries.
func (a *app) fetchDataset(ctx context.Context, client download.Client, dataset adapters.Descriptor) error {
	const maxFailuresInRow = 3

	var errs []error
	failuresInRow := 0
	unverified := 0
	for i, archive := range dataset.Archives {
		if failuresInRow == maxFailuresInRow && dataset.Collection != "" {
			left := human.Count(len(dataset.Archives)-i, "file")
			errs = append(errs, fmt.Errorf("%s: gave up with %s left to try", dataset.Name, left))
			break
		}
		if err := a.fetchArchive(ctx, client, archive); err != nil {
			errs = append(errs, err)
			failuresInRow++
			continue
		}
		failuresInRow = 0
		if !download.HasChecksum(archive) {
			unverified++
		}
	}

	if unverified > 0 {
		a.printDiagnostic("warning: %s: %s could not be verified, since no checksum is known",
			dataset.Name, human.Count(unverified, "file"))
	}
	return errors.Join(errs...)
}

// fetchArchive downloads an archive and prints its path.
func (a *app) fetchArchive(ctx context.Context, client download.Client, archive adapters.Archive) error {
	progress := a.startProgress(archive.File, unitBytes)
	client.Progress = progress.Update
	client.Warn = func(message string) {
		a.printDiagnostic("warning: %s", message)
	}
	path, err := client.Fetch(ctx, archive)
	progress.Finish()
	if err != nil {
		return err
	}
	return a.print("%s\n", path)
}
