package pipeline

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/pipeline/internal/export"
)

// LinearizeOptions are the choices for Linearize. Those that Options has too mean the same.
type LinearizeOptions struct {
	// Format is one of Formats; "" means seq.
	Format string
	// Options is for seq and chat. Its Tasks are for parlai too.
	linearize.Options
	// JSONL writes seq, chat or memnet as JSONL in place of Parquet.
	JSONL bool
	// UtteranceOnly leaves the speakers out of the format text.
	UtteranceOnly bool
	// Adapters are needed for the format source only.
	Adapters  []adapters.Adapter
	Selection corpus.Selection
	Workers   int
	Progress  func(Progress)
}

// Formats lists the formats of Linearize.
func Formats() []string { return []string{"seq", "chat", "memnet", "cams", "text", "parlai", "source"} }

// settings returns the options that were given, by their flags, or an error for one that the format
// would pass over.
func (o LinearizeOptions) settings() (map[string]string, error) {
	if !slices.Contains(Formats(), o.Format) {
		return nil, fault.Usagef("there is no format %q; there are %s", o.Format, strings.Join(Formats(), ", "))
	}
	settings := map[string]string{"format": o.Format}
	for _, s := range []struct {
		flag    string
		given   bool
		value   any
		formats []string
	}{
		{"task", len(o.Tasks) > 0, strings.ReplaceAll(strings.Trim(fmt.Sprint(o.Tasks), "[]"), " ", ","), []string{"seq", "chat", "parlai"}},
		{"template", o.Template != "", fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(o.Template))), []string{"seq", "chat"}},
		{"max-tokens", o.MaxTokens != 0, o.MaxTokens, []string{"seq", "chat"}},
		{"tokenizer", o.MaxTokens != 0 || o.Tokenizer != "", cmp.Or(o.Tokenizer, "words"), []string{"seq", "chat"}},
		{"prompt-completion", o.PromptCompletion, true, []string{"chat"}},
		{"jsonl", o.JSONL, true, []string{"seq", "chat", "memnet"}},
		{"utterance-only", o.UtteranceOnly, true, []string{"text"}},
	} {
		if s.given && !slices.Contains(s.formats, o.Format) {
			return nil, fault.Usagef("--%s does not apply to the format %s, only to %s", s.flag, o.Format, strings.Join(s.formats, ", "))
		}
		if s.given {
			settings[s.flag] = fmt.Sprint(s.value)
		}
	}
	return settings, nil
}

// Linearize writes the corpus at location to the folder out, in a trainer's or another tool's format.
func Linearize(ctx context.Context, location, out string, o LinearizeOptions) (_ Summary, err error) {
	o.Format = cmp.Or(o.Format, "seq")
	j := &job{Options: Options{Selection: o.Selection, Workers: o.Workers, Progress: o.Progress}, kind: o.Format, examples: o}
	if j.settings, err = o.settings(); err != nil {
		return Summary{}, err
	}
	if j.linearizer, err = linearize.New(o.Options); err != nil {
		return Summary{}, err
	}
	c, err := corpus.Open(ctx, location)
	if err == nil {
		_, err = c.Shards(o.Selection)
	}
	if err != nil {
		return Summary{}, err
	}
	format, isExport := map[string]export.Format{
		"memnet": export.Memnet{Format: o.tableFormat()},
		"cams":   export.CAMS{},
		"text":   export.CAMS{Text: true, UtteranceOnly: o.UtteranceOnly},
		"parlai": export.ParlAI{Tasks: o.Tasks},
		"source": export.Source{Adapters: o.Adapters},
	}[o.Format]
	if isExport {
		return j.export(ctx, location, out, format)
	}
	j.kind = kindSequences
	return j.run(ctx, []string{location}, out)
}

func (o LinearizeOptions) tableFormat() string {
	if o.JSONL {
		return "jsonl"
	}
	return "parquet"
}

// unusedColumns are those of a chat that this form of it leaves empty.
func (o LinearizeOptions) unusedColumns() []string {
	if o.PromptCompletion {
		return []string{"messages"}
	}
	return []string{"prompt", "completion"}
}
