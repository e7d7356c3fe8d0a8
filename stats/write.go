package stats

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/babizoo/babizoo/internal/base/fault"
)

// Formats lists the formats that Write takes.
func Formats() []string { return []string{"table", "markdown", "csv", "json", "latex", "html"} }

// Write writes the figures in one of the Formats. Groups, if there are any, stand in place of the splits in
// all but JSON and HTML. CSV holds one table: that of the Leaks, if they were asked for.
func (s *Stats) Write(out io.Writer, format string) error {
	var text strings.Builder
	switch format {
	case "json":
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(s)
	case "csv":
		return s.writeCSV(out)
	case "html":
		return s.writeHTML(out)
	case "table":
		s.writeTerminal(&text)
	case "markdown":
		s.writeMarkdown(&text)
	case "latex":
		s.writeLaTeX(&text)
	default:
		return fault.Usagef("there is no format %q; there are %s", format, strings.Join(Formats(), ", "))
	}
	_, err := io.WriteString(out, strings.TrimRight(text.String(), "\n")+"\n")
	return err
}
