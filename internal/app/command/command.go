// Babizoo turns the bAbI family of datasets into one checked Parquet corpus, with training sequences
// and task tables. Run "babizoo help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/internal/app/report"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/version"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

const (
	exitData        = 1
	exitUsage       = 2
	exitMachine     = 3
	exitInterrupted = 130
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	go func() {
		// A read from a terminal or a pipe does not end with the context.
		<-ctx.Done()
		stop()
		time.Sleep(5 * time.Second)
		os.Exit(exitInterrupted)
	}()
	a := &app{adapters: builtin.Adapters(), stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	// The live heap is small and the garbage is much. This is never touched, so it takes no memory, but the
	// collector waits for that much more garbage.
	ballast := make([]byte, 64<<20)
	status := a.run(ctx, os.Args[1:])
	runtime.KeepAlive(ballast)
	os.Exit(status)
}

// app is what the commands share.
type app struct {
	adapters       []adapters.Adapter
	stdin          io.Reader
	stdout, stderr io.Writer
	quiet, verbose bool
}

// errReported says that the data is at fault, and that the command has said how.
var errReported = errors.New("the findings are above")

// root returns the command tree. It calls start once the command line has been understood.
func (a *app) root(start func()) *cobra.Command {
	root := &cobra.Command{
		Use:   "babizoo",
		Short: "Turn the bAbI family of datasets into one checked corpus",
		Long: "babizoo reads bAbI QA, dialog bAbI, CBT, WikiMovies, Movie Dialog and their kin, and writes one\n" +
			"schema-checked record for all of them: as Parquet, as training sequences and as task tables.\n\n" +
			"Exit status: 0 done, 1 the data is at fault, 2 the command line or recipe is, 3 the machine is, 130 interrupted.",
		Example:       "  babizoo demo\n  babizoo build babi.tar.gz dialog_babi.tar.gz -o my-corpus\n  babizoo show my-corpus --select babi/en-qa2",
		Version:       version.Number,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			err := cmd.ValidateRequiredFlags()
			if err == nil {
				start()
			}
			return err
		},
	}
	root.PersistentFlags().BoolVarP(&a.quiet, "quiet", "q", false, "print no progress, warnings or summary")
	root.PersistentFlags().BoolVarP(&a.verbose, "verbose", "v", false, "list each ignored file, and why")
	root.AddCommand(a.demo(), a.build(), a.convert(), a.linearize(), a.mix(), a.stats(), a.validate(), a.show(),
		a.score(), a.simulate(), a.plan(), a.work(), a.commit(), a.datasets(), a.download(), a.schema(), a.version())
	return root
}

func (a *app) run(ctx context.Context, args []string) int {
	started := false
	root := a.root(func() { started = true })
	root.SetArgs(args)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)

	cmd, err := root.ExecuteContextC(ctx)
	finding, isFinding := errors.AsType[*unified.Finding](err)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		a.say("babizoo: interrupted")
		return exitInterrupted
	case errors.Is(err, errReported):
		return exitData
	case isFinding:
		a.say("%s", strings.Replace(err.Error(), finding.Error(), report.Line(*finding), 1))
		return exitData
	case !started:
		a.say("babizoo: %v\nSee \"%s --help\".", err, cmd.CommandPath())
		return exitUsage
	case errors.Is(err, pipeline.ErrUsage):
		a.say("babizoo: %v", err)
		return exitUsage
	}
	a.say("babizoo: %v", err)
	return exitMachine
}

// say writes a line to standard error, where a failure has nowhere to be reported.
func (a *app) say(format string, args ...any) {
	_, _ = fmt.Fprintln(a.stderr, human.Escape(fmt.Sprintf(format, args...)))
}
