package command

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/internal/base/version"
)

const rootHelp = `babizoo reads bAbI QA, dialog bAbI, CBT, WikiMovies, Movie Dialog and their kin, and writes one
schema-checked record for all of them: as Parquet, as training sequences and as task tables.

Exit status: 0 done, 1 the data is at fault, 2 the command line or recipe is, 3 the machine is, 130 interrupted.`

const rootExamples = `  babizoo demo
  babizoo build babi.tar.gz dialog_babi.tar.gz -o my-corpus
  babizoo show my-corpus --select babi/en-qa2`

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:               "babizoo",
		Short:             "Turn the bAbI family of datasets into one checked corpus",
		Long:              rootHelp,
		Example:           rootExamples,
		Version:           version.Number,
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: a.start,
	}
	flags := root.PersistentFlags()
	flags.BoolVarP(&a.quiet, "quiet", "q", false, "print no progress, warnings or summary")
	flags.BoolVarP(&a.verbose, "verbose", "v", false, "list more of the warnings, and each ignored file with its cause")

	addGroups(root, a.groups())
	root.SetHelpCommandGroupID(otherGroup)
	root.SetCompletionCommandGroupID(otherGroup)
	return root
}

// start runs between the parsing of the command line and a subcommand's job.
func (a *app) start(cmd *cobra.Command, _ []string) error {
	// Cobra checks the required flags only after this hook, when their absence would look like the job's failure.
	if err := cmd.ValidateRequiredFlags(); err != nil {
		return err
	}
	a.started = true
	return nil
}

// group is the subcommands that the help lists under one title.
type group struct {
	title    string
	commands []*cobra.Command
}

const otherGroup = "Other Commands:"

// groups returns every subcommand, in the order of the help.
func (a *app) groups() []group {
	return []group{
		{
			title: "Main Commands:",
			commands: []*cobra.Command{
				a.demoCommand(), a.buildCommand(), a.showCommand(), a.statsCommand(), a.validateCommand(),
				a.diffCommand(),
			},
		},
		{
			title:    "Get and Convert Data:",
			commands: []*cobra.Command{a.datasetsCommand(), a.downloadCommand(), a.convertCommand()},
		},
		{
			title: "Train and Evaluate:",
			commands: []*cobra.Command{
				a.linearizeCommand(), a.mixCommand(), a.tokenizeCommand(), a.scoreCommand(), a.simulateCommand(),
			},
		},
		{
			title:    "Build on a Cluster:",
			commands: []*cobra.Command{a.planCommand(), a.workCommand(), a.reduceCommand(), a.commitCommand()},
		},
		{
			title:    otherGroup,
			commands: []*cobra.Command{a.schemaCommand(), a.versionCommand()},
		},
	}
}

// addGroups adds the subcommands to root, whose help then lists them in the order given.
func addGroups(root *cobra.Command, groups []group) {
	var ordered []*cobra.Command
	for _, g := range groups {
		root.AddGroup(&cobra.Group{ID: g.title, Title: g.title})
		for _, cmd := range g.commands {
			cmd.GroupID = g.title
			root.AddCommand(cmd)
			ordered = append(ordered, cmd)
		}
	}

	// Cobra sorts subcommands by name, and the only switch for that is a global variable, which would also change the
	// commands of a program that calls cli.Main. But it sorts only once, and Commands returns its own slice, so the
	// order can be restored just before the help is printed.
	printUsage := root.UsageFunc()
	root.SetUsageFunc(func(cmd *cobra.Command) error {
		slices.SortStableFunc(root.Commands(), func(a, b *cobra.Command) int {
			return position(ordered, a) - position(ordered, b)
		})
		return printUsage(cmd)
	})
}

// position returns the index of cmd. The subcommands that cobra adds, help and completion, come last.
func position(ordered []*cobra.Command, cmd *cobra.Command) int {
	if i := slices.Index(ordered, cmd); i >= 0 {
		return i
	}
	return len(ordered)
}
