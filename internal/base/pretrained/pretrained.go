// Package pretrained reads a model's folder as transformers saves it, and encodes rows to train that model on.
package pretrained

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/babizoo/babizoo/internal/base/chattemplate"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/tokenizer"
)

// The files of a model's folder. Only the first is needed.
const (
	TokenizerFile     = "tokenizer.json"
	configFile        = "tokenizer_config.json"
	specialTokensFile = "special_tokens_map.json"
	templateFile      = "chat_template.jinja"
	toolTemplateFile  = "additional_chat_templates/tool_use.jinja"
)

// Model is a model's tokenizer and chat template. It is safe for concurrent use.
type Model struct {
	Tokenizer *tokenizer.Tokenizer
	// Files are those that were read, the tokenizer's first.
	Files []File
	// Text is that of the tokenizer's file.
	Text []byte

	// rebuilt is the tokenizer that transformers 5 may use in place of the file's, or nil if it has no other.
	rebuilt *tokenizer.Tokenizer
	// specialTokens has the variables of a template, such as "eos_token".
	specialTokens map[string]string
	// template is nil if there is none. toolTemplate is for chats with tools, and is mostly the same.
	template, toolTemplate *chattemplate.Template
	// templateErr says why the folder's own template cannot be used. Only a job with chats minds.
	templateErr error
}

// File is a file that a Model was made of.
type File struct {
	Location string
	Bytes    int64
	SHA256   string
}

// Load reads a model's folder or a tokenizer's file. A file that is named tokenizer.json stands for its folder. Unless
// templateName is "", that file takes the place of the model's chat template.
func Load(ctx context.Context, location, templateName string) (*Model, error) {
	l := loader{ctx: ctx, model: new(Model)}
	file, err := l.locate(filepath.ToSlash(location))
	if err != nil {
		return nil, err
	}
	m := l.model
	if m.Text, err = l.read(file); err != nil {
		return nil, err
	}
	c, err := l.readConfig()
	if err != nil {
		return nil, err
	}

	m.Tokenizer, err = parseShared(m.Text, c.extras())
	if err != nil {
		return nil, blame(file, m.Text, err)
	}
	m.specialTokens = c.specialTokens
	m.guessSpecialTokens()
	if scheme := c.rebuiltScheme(); scheme != "" && m.Tokenizer.HasByteFallback() {
		m.rebuilt = m.Tokenizer.WithMetaspace(scheme)
	}
	if err := l.readTemplates(c, filepath.ToSlash(templateName)); err != nil {
		return nil, err
	}
	return m, nil
}

// ErrNotFound matches the error of Load for a location at which nothing lies.
var ErrNotFound = errors.New("there is no tokenizer")

// locate returns the tokenizer's file, and sets the folder.
func (l *loader) locate(location string) (string, error) {
	if path.Base(location) == TokenizerFile {
		l.folder = store.Join(location, "..")
	}
	info, err := store.Any().Stat(l.ctx, location)
	if isMissing(err) {
		return "", fault.Usagef("%w %q; name a tokenizer.json or a model's folder", ErrNotFound, location)
	}
	if err != nil || !info.Folder {
		return location, err
	}

	l.folder = location
	file := store.Join(location, TokenizerFile)
	exists, err := store.Exists(l.ctx, store.Any(), file)
	if err == nil && !exists {
		return "", fault.Usagef("%s has no %s; a tokenizer's save_pretrained in transformers writes one",
			location, TokenizerFile)
	}
	return file, err
}

// guessSpecialTokens stands in for a missing tokenizer_config.json, with the names that the well-known models use.
func (m *Model) guessSpecialTokens() {
	usual := map[string][]string{
		"bos_token": {"<s>", "<bos>", "<|begin_of_text|>"},
		"eos_token": {"<|endoftext|>", "</s>", "<eos>", "<|end_of_text|>"},
	}
	if len(m.specialTokens) > 0 {
		return
	}
	for variable, names := range usual {
		if i := slices.IndexFunc(names, m.isAdded); i >= 0 {
			m.specialTokens[variable] = names[i]
		}
	}
}

func (m *Model) isAdded(token string) bool {
	for match := range m.Tokenizer.Added(token) {
		return match.Token.Content == token
	}
	return false
}

// Hash returns "sha256:" and the checksum of the tokenizer's file.
func (m *Model) Hash() string { return "sha256:" + m.Files[0].SHA256 }

// Options returns what a manifest says of the model: the hash of its tokenizer's file, and one of all its other files.
func (m *Model) Options() map[string]string {
	options := map[string]string{"tokenizer": m.Hash()}
	if len(m.Files) == 1 {
		return options
	}
	var checksums []byte
	for _, file := range m.Files[1:] {
		checksums = append(checksums, file.SHA256...)
	}
	options["tokenizer-config"] = fmt.Sprintf("sha256:%x", sha256.Sum256(checksums))
	return options
}

// Locations returns those of the model's files.
func (m *Model) Locations() []string {
	var locations []string
	for _, file := range m.Files {
		locations = append(locations, file.Location)
	}
	return locations
}

// ErrNoTemplate is the error for a chat that is given to a model without a chat template.
var ErrNoTemplate = errors.New("the tokenizer has no chat template")

// CheckTemplate returns ErrNoTemplate, or a usage error if the model's template cannot be used, or nil.
func (m *Model) CheckTemplate() error {
	if m.template == nil && m.templateErr == nil {
		return ErrNoTemplate
	}
	return m.templateErr
}

// BudgetWarning returns what to tell someone who holds chats to a token budget by this model, or "".
func (m *Model) BudgetWarning(hasSystemMessages bool) string {
	switch {
	case errors.Is(m.CheckTemplate(), ErrNoTemplate):
		return ErrNoTemplate.Error() + ", so only the messages' texts are counted"
	case m.template != nil && hasSystemMessages && m.template.DropsSystem():
		return "the chat template drops " + chattemplate.DroppedSystem + "; " + chattemplate.SystemAdvice
	}
	return ""
}
