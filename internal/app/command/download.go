package command

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/app/download"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
)

const downloadHelp = "" +
	"Fetch the archives of the named datasets, or of all, and print their paths. Mirrors are tried in order,\n" +
	"broken transfers are resumed, and a file is kept only if its SHA-256 is right.\n\n" +
	"The public links are untried, and links in this family die often."

const downloadExamples = `  babizoo download babi dialog_babi -o data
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
	datasets, err := a.findDatasets(names)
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
	for _, dataset := range datasets {
		// "download all" passes over a dataset without archives. Only asking for one by name is a mistake.
		if len(dataset.Archives) == 0 && slices.Contains(names, dataset.Name) {
			return fault.Usagef("%s is a format for your own files, and has nothing to download", dataset.Name)
		}
		archives = append(archives, dataset.Archives...)
	}

	// One dead link must not keep the user from the other archives.
	var errs []error
	for _, archive := range archives {
		errs = append(errs, a.fetchArchive(ctx, client, archive))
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
