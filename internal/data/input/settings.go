package input

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
)

// ReadSettings returns the text of a file that a flag names, such as a template or a schema. It decodes the file as it
// would one of data, with a fallback encoding that may be nil.
//
// A file that is too large, or is not text, is a usage error.
func ReadSettings(ctx context.Context, name string, maxMiB int, fallback encoding.Encoding) (string, error) {
	raw, err := store.ReadLimited(ctx, store.Any(), name, maxMiB)
	if err != nil {
		return "", err
	}

	d := detectDecoding(raw[:min(len(raw), headBytes)])
	if d.utf16 == nil && !utf8.Valid(raw) {
		d.legacy = fallback
	}
	if !d.changesNothing() {
		var decoded bytes.Buffer
		if d.copy(&decoded, bytes.NewReader(raw)) != nil {
			return "", notText(name, decoded.Bytes())
		}
		raw = decoded.Bytes()
	}

	text := string(raw)
	for offset, character := range text {
		isInvalid := character == utf8.RuneError && !strings.HasPrefix(text[offset:], string(utf8.RuneError))
		if isInvalid || character == 0 {
			return "", notText(name, raw[:offset])
		}
	}
	return strings.TrimPrefix(text, utf8Mark), nil
}

// notText returns the error for a file that is sound only as far as the given text.
func notText(name string, sound []byte) error {
	line := bytes.Count(sound, []byte("\n")) + 1
	return fault.Usagef("%s:%d: the line is not text in UTF-8 or UTF-16; save the file as UTF-8", name, line)
}

const maxTemplateMiB = 4

// ReadTemplate returns the text of a template's file. It refuses an empty one, which would mean the built-in wording.
func ReadTemplate(ctx context.Context, name string) (string, error) {
	text, err := ReadSettings(ctx, name, maxTemplateMiB, nil)
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return "", err
	}
	if missing || strings.TrimSpace(text) == "" {
		return "", fault.Usagef("the template %s is missing or empty", name)
	}
	return text, nil
}
