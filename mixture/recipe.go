package mixture

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"
	"strings"

	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// Recipe says what goes into a mixture. The recipe schema describes each field, and a zero stands for a key that is
// left out.
//
// Load reads what json.Marshal makes of a Recipe. The corpora's names stay as they were written, so a copy that
// has relative ones belongs in the folder of the original.
type Recipe struct {
	Seed          int64     `json:"seed"`
	Size          int64     `json:"size,omitzero"`
	Tokens        int64     `json:"tokens,omitzero"`
	Tokenizer     string    `json:"tokenizer,omitzero"`
	Format        string    `json:"format,omitzero"`
	MaxTokens     int       `json:"max_tokens,omitzero"`
	Temperature   float64   `json:"temperature,omitzero"`
	Cap           int64     `json:"cap,omitzero"`
	MaxEpochs     float64   `json:"max_epochs,omitzero"`
	Decontaminate *bool     `json:"decontaminate,omitzero"`
	Against       []Holdout `json:"against,omitempty"`
	Dedup         bool      `json:"dedup,omitzero"`
	Sources       []Source  `json:"sources"`

	PromptCompletion bool    `json:"prompt_completion,omitzero"`
	Instruction      string  `json:"instruction,omitzero"`
	Tags             *bool   `json:"tags,omitzero"`
	Unsupported      string  `json:"unsupported,omitzero"`
	Validation       float64 `json:"validation,omitzero"`
	Exclude          string  `json:"exclude,omitzero"`
	Match            string  `json:"match,omitzero"`
	ChatTemplate     string  `json:"chat_template,omitzero"`

	origin origin
}

// The values of Recipe.Format.
const (
	formatSeq          = "seq"
	formatChat         = "chat"
	formatConversation = "conversation"
)

// Source is a selection of a corpus's examples.
type Source struct {
	Name   string         `json:"name,omitzero"`
	Corpus string         `json:"corpus"`
	Select []string       `json:"select,omitempty"`
	Splits []string       `json:"split,omitempty"`
	Tasks  []unified.Task `json:"task,omitempty"`
	Weight *float64       `json:"weight,omitzero"`
	System string         `json:"system,omitzero"`
	// Template is the name of a file, or if it has "{{" the template itself.
	Template string `json:"template,omitzero"`
}

func (s *Source) hasTemplateFile() bool {
	return s.Template != "" && !strings.Contains(s.Template, "{{")
}

// name returns the source's Name, or else one made of what it selects, such as "babi,cbt:MRC".
func (s *Source) name() string {
	if s.Name != "" {
		return s.Name
	}
	name := cmp.Or(strings.Join(s.Select, ","), path.Base(filepath.ToSlash(s.Corpus)))
	if len(s.Tasks) == 0 {
		return name
	}

	var tasks []string
	for _, task := range s.Tasks {
		tasks = append(tasks, string(task))
	}
	return name + ":" + strings.Join(tasks, ",")
}

// Holdout is a selection of data that a mixture must not hold.
//
// A recipe can also give one in the short form: a string, which names a split or else a corpus. Only Mix, which
// opens the corpora, can tell which. So the exported fields of such a Holdout are empty, and setting one of them
// replaces the string.
type Holdout struct {
	Corpus string   `json:"corpus,omitzero"`
	Select []string `json:"select,omitempty"`
	Splits []string `json:"split,omitempty"`

	shortForm string
}

// longHoldout is a Holdout without its JSON methods.
type longHoldout Holdout

// MarshalJSON writes the short form as a string, and the long form as an object.
func (h Holdout) MarshalJSON() ([]byte, error) {
	if h.isShort() {
		return json.Marshal(h.shortForm)
	}
	return json.Marshal(longHoldout(h))
}

// UnmarshalJSON reads either form.
func (h *Holdout) UnmarshalJSON(text []byte) error {
	*h = Holdout{}
	if bytes.HasPrefix(text, []byte(`"`)) {
		return json.Unmarshal(text, &h.shortForm)
	}
	return json.Unmarshal(text, (*longHoldout)(h))
}

func (h Holdout) isShort() bool {
	hasFields := h.Corpus != "" || len(h.Select) > 0 || len(h.Splits) > 0
	return h.shortForm != "" && !hasFields
}

func (r *Recipe) isLoose() bool { return r.Match == "loose" }

// countsTokens reports whether the plan has the number of all tokens. That of those which take loss it always has.
func (r *Recipe) countsTokens() bool { return r.Tokens > 0 || r.Tokenizer != "" }

// shortensPrompts reports whether rows may lose their oldest context. A conversation loses its end.
func (r *Recipe) shortensPrompts() bool { return r.MaxTokens > 0 && r.Format != formatConversation }

// rewords reports whether a source with the given options shows a model other text than the default prompt of seq.
func (r *Recipe) rewords(o linearize.Options) bool {
	return r.Format != formatSeq || o.Template != "" || o.System != "" || o.NoTags || o.Instruction == "none"
}

// isWeighted reports whether the sources have weights. In a valid recipe all have one, or none.
func (r *Recipe) isWeighted() bool { return r.Sources[0].Weight != nil }

// amount returns what some rows count towards a share: their tokens if the recipe gives its size in tokens, and
// otherwise their number.
func (r *Recipe) amount(c rowCounts) int64 {
	if r.Tokens > 0 {
		return c.tokens
	}
	return c.rows
}

// total returns the amount that the recipe asks for, or 0 if it takes every example once.
func (r *Recipe) total() int64 { return r.amount(rowCounts{rows: r.Size, tokens: r.Tokens}) }

// unit names what amount counts.
func (r *Recipe) unit() string {
	if r.Tokens > 0 {
		return "token"
	}
	return "row"
}

// locate returns where a corpus or a file of the recipe is. A relative name starts from the recipe's folder, or from
// the working directory if the recipe has no file.
func (r *Recipe) locate(name string) string {
	if isAbsolute(name) || r.origin.file == "" {
		return store.Join(filepath.ToSlash(name))
	}
	return store.Join(r.origin.file, "..", filepath.ToSlash(name))
}

// portableName returns the name of a corpus or a file for the manifest, which must not depend on where that lies.
func portableName(name string) string {
	if isAbsolute(name) {
		return filepath.Base(name)
	}
	return filepath.ToSlash(name)
}

func isAbsolute(name string) bool { return filepath.IsAbs(name) || store.IsURL(name) }
