package adaptertest

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/unified"
)

const byteOrderMark = "\ufeff"

// checkVariants builds the sample as editors, spreadsheets and other systems would have saved it.
func (s *suite) checkVariants(t testing.TB) {
	for _, variant := range []struct {
		name   string
		change func(text string) string
	}{
		{name: "CRLF", change: strings.NewReplacer("\n", "\r\n").Replace},
		{name: "CR", change: strings.NewReplacer("\n", "\r").Replace},
		{name: "blank lines", change: strings.NewReplacer("\n", "\n \n\n").Replace},
		{name: "spaces around fields", change: padFields},
		{name: "BOM", change: func(text string) string { return byteOrderMark + text }},
		{name: "no final newline", change: func(text string) string { return strings.TrimRight(text, "\n") }},
		{name: "UTF-16", change: encodeUTF16},
	} {
		files := corpustest.Files{}
		for name, text := range s.sample {
			files[name] = variant.change(text)
		}
		s.checkSameCorpus(t, variant.name, files)
	}

	renamed := corpustest.Files{}
	for name, text := range s.sample {
		renamed[strings.ToUpper(name)] = text
	}
	s.checkSameCorpus(t, "upper-case names", renamed)
}

func padFields(text string) string {
	return " " + strings.NewReplacer("\t", " \t ", "\n", "  \n").Replace(text)
}

// encodeUTF16 returns the text as Windows saves "Unicode": little-endian, with a byte order mark.
func encodeUTF16(text string) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune(byteOrderMark + text)) {
		encoded = binary.LittleEndian.AppendUint16(encoded, unit)
	}
	return string(encoded)
}

func (s *suite) checkSameCorpus(t testing.TB, variant string, files corpustest.Files) {
	got := corpustest.Build(t, s.options, files.Write(t))
	if diff := cmp.Diff(comparableJSON(t, s.built.Records), comparableJSON(t, got.Records)); diff != "" {
		t.Errorf("%s: the records differ (-sample +variant):\n%s", variant, diff)
	}
	if got.Resources != s.built.Resources {
		t.Errorf("%s: got %d resources, want %d", variant, got.Resources, s.built.Resources)
	}
}

// comparableJSON returns each record's JSON, without what follows from line numbers or from the case of file names.
func comparableJSON(t testing.TB, records []*unified.Record) []string {
	var texts []string
	for _, record := range records {
		plain := *record
		plain.Source = nil
		plain.ID = strings.ToLower(record.ID)
		plain.Subset = strings.ToLower(record.Subset)
		texts = append(texts, string(schematest.Marshal(t, plain)))
	}
	return texts
}
