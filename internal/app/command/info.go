package command

import (
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/version"
	"github.com/babizoo/babizoo/schemas"
)

// This file has schema and version, which print facts about babizoo itself.

const schemaExamples = `  babizoo schema > record.schema.json
  babizoo schema manifest`

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "schema [" + strings.Join(schemas.Names(), "|") + "]",
		Short:     "Print a JSON Schema, by default the record's",
		Example:   schemaExamples,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: schemas.Names(),
		RunE: func(_ *cobra.Command, args []string) error {
			name := "record"
			if len(args) > 0 {
				name = args[0]
			}
			text, err := schemas.Get(name)
			if err != nil {
				return fault.Usagef("%v", err)
			}
			return a.print("%s", text)
		},
	}
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  babizoo version",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.print("babizoo %s (format version %d, %s)\n",
				version.Number, corpus.FormatVersion, runtime.Version())
		},
	}
}
