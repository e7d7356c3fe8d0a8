package command

import (
	"encoding/json"
	"fmt"

	"github.com/babizoo/babizoo/internal/base/human"
)

// jsonIndent is one level of indentation in the JSON that subcommands print.
const jsonIndent = "  "

// print writes a result to standard output. It escapes control characters, so that text from a data file cannot
// send commands to the terminal.
func (a *app) print(format string, args ...any) error {
	_, err := fmt.Fprint(a.stdout, human.Escape(fmt.Sprintf(format, args...)))
	return err
}

// printDiagnostic writes a line to standard error, escaped like those of print. If that fails, there is nowhere left
// to report it.
func (a *app) printDiagnostic(format string, args ...any) {
	_, _ = fmt.Fprintln(a.stderr, human.Escape(fmt.Sprintf(format, args...)))
}

// printReport prints the figures of score or of a simulation, in the format "table" or "json".
func (a *app) printReport(report fmt.Stringer, format string) error {
	if format == "table" {
		return a.print("%s", report)
	}
	encoder := json.NewEncoder(a.stdout)
	encoder.SetIndent("", jsonIndent)
	return encoder.Encode(report)
}
