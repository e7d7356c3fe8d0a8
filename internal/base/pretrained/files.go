package pretrained

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"unicode/utf8"
	"weak"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/babizoo/babizoo/internal/base/chattemplate"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/tokenizer"
)

// maxFileMiB is some four times the size of Gemma's tokenizer.
const maxFileMiB = 128

// loader reads the files of one model.
type loader struct {
	ctx   context.Context
	model *Model
	// folder is "" for a tokenizer's file that stands alone.
	folder string
}

func isMissing(err error) bool { return errors.Is(err, fs.ErrNotExist) }

// read returns the text of a file, and adds the file to the model's.
func (l *loader) read(name string) ([]byte, error) {
	raw, err := store.ReadLimited(l.ctx, store.Any(), name, maxFileMiB)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, fault.Usagef("%s is not text in UTF-8 or UTF-16; save the file as UTF-8", name)
	}
	if bytes.HasPrefix(text, []byte("version https://git-lfs")) {
		return nil, fault.Usagef(`%s is only a pointer of Git LFS; "git lfs pull" fetches the file`, name)
	}

	file := File{Location: name, Bytes: int64(len(text)), SHA256: fmt.Sprintf("%x", sha256.Sum256(text))}
	l.model.Files = append(l.model.Files, file)
	return text, nil
}

// readBeside reads a file of the model's folder. The text is nil if there is no such file.
func (l *loader) readBeside(base string) (name string, text []byte, err error) {
	if l.folder == "" {
		return "", nil, nil
	}
	name = store.Join(l.folder, base)
	text, err = l.read(name)
	if isMissing(err) {
		return "", nil, nil
	}
	return name, text, err
}

// blame returns the usage error for a file that could not be parsed.
func blame(name string, text []byte, err error) error {
	if syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err); isSyntax {
		line := 1 + bytes.Count(text[:min(int(syntax.ByteOffset), len(text))], []byte("\n"))
		return fault.Usagef("%s:%d: the file is not valid JSON: %v", name, line, syntax.Err)
	}
	if wrong, isSemantic := errors.AsType[*json.SemanticError](err); isSemantic {
		return fault.Usagef("%s: %s has a value of the wrong type", name, cmp.Or(wrong.JSONPointer, "the file"))
	}
	return fault.Usagef("%s: %v", name, err)
}

// readTemplates sets the model's templates: from the given file, or else as transformers finds them.
func (l *loader) readTemplates(c *config, given string) error {
	m := l.model
	if given != "" {
		text, err := l.read(given)
		if isMissing(err) || err == nil && len(bytes.TrimSpace(text)) == 0 {
			return fault.Usagef("the chat template %s is missing or empty", given)
		}
		if err != nil {
			return err
		}
		m.setTemplates(source{file: given, text: string(text)}, source{})
		return m.templateErr
	}

	sources := []source{c.templates["default"], c.templates["tool_use"]}
	for i, base := range []string{templateFile, toolTemplateFile} {
		name, text, err := l.readBeside(base)
		if err != nil {
			return err
		}
		if text != nil {
			sources[i] = source{file: name, text: string(text)}
		}
	}
	m.setTemplates(sources[0], sources[1])
	return nil
}

// source is a template's text, which is empty if there is none.
type source struct {
	file, text string
}

func (m *Model) setTemplates(plain, withTools source) {
	if plain.text == "" {
		return
	}
	m.template, m.templateErr = m.parseTemplate(plain)
	m.toolTemplate = m.template
	if withTools.text != "" && m.templateErr == nil {
		m.toolTemplate, m.templateErr = m.parseTemplate(withTools)
	}
}

func (m *Model) parseTemplate(s source) (*chattemplate.Template, error) {
	template, err := chattemplate.Parse(s.text, m.Tokenizer, m.specialTokens)
	if err != nil {
		return nil, fault.Usagef("%s: the chat template cannot be read: %v", s.file, err)
	}
	return template, nil
}

// parsed maps the hash of a tokenizer's text and extras to a weak pointer to it. A job loads its model once for each
// linearizer, and a large tokenizer takes a second and a hundred megabytes. No output depends on this cache.
var parsed sync.Map

func parseShared(text []byte, extras tokenizer.Extras) (*tokenizer.Tokenizer, error) {
	key := sha256.Sum256(fmt.Appendf(nil, "%x %#v", sha256.Sum256(text), extras))
	if entry, isThere := parsed.Load(key); isThere {
		if t := entry.(weak.Pointer[tokenizer.Tokenizer]).Value(); t != nil {
			return t, nil
		}
	}
	t, err := tokenizer.Parse(text, extras)
	if err != nil {
		return nil, err
	}
	parsed.Store(key, weak.Make(t))
	return t, nil
}
