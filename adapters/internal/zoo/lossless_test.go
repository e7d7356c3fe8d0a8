package zoo_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/internal/zoo"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

func jsonOf(t testing.TB, value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		t.Error(err)
	}
	return string(text)
}

// lossChecker wraps an adapter. It checks that each word of a source's strings is in the records that start at or just
// before its line, or, for what several records share, just after it.
//
// It compares words, because a string such as "W: Hello" becomes a role and an utterance.
type lossChecker struct {
	adapters.Adapter
	t *testing.T
}

func (c lossChecker) ReadRecords(
	ctx context.Context, m adapters.Match, in adapters.Input, emit func(adapters.Item) error,
) error {
	source, err := io.ReadAll(in.Text)
	if err != nil {
		return err
	}
	in.Text = strings.NewReader(string(source))

	var starts []int
	var wordsAt []map[string]bool
	err = c.Adapter.(adapters.RecordReader).ReadRecords(ctx, m, in, func(item adapters.Item) error {
		if len(starts) == 0 || starts[len(starts)-1] != item.Line {
			starts = append(starts, item.Line)
			wordsAt = append(wordsAt, map[string]bool{})
		}
		for _, w := range wordsOfJSON(jsonOf(c.t, item.Record)) {
			wordsAt[len(wordsAt)-1][w.text] = true
		}
		return emit(item)
	})
	if err != nil || m.Repack {
		return err
	}

	for _, w := range wordsOfSource(in.Path, string(source)) {
		next, _ := slices.BinarySearch(starts, w.line+1)
		near := wordsAt[max(next-1, 0):min(next+1, len(starts))]
		isKept := slices.ContainsFunc(near, func(words map[string]bool) bool { return words[w.text] })
		if !isKept && !isSyntax(w.text) {
			c.t.Errorf("%s:%d: the word %q is in no record", in.Path, w.line, w.text)
			break
		}
	}
	return nil
}

// isSyntax reports whether a word is DailyDialog's end of a turn, or one of ANLI's labels, which are spelt out.
func isSyntax(word string) bool { return slices.Contains([]string{"eou", "e", "n", "c"}, word) }

type word struct {
	text string
	line int
}

func appendWords(words []word, text string, line int) []word {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for field := range strings.FieldsFuncSeq(strings.ToLower(text), isSeparator) {
		words = append(words, word{text: field, line: line})
	}
	return words
}

func wordsOfSource(name, source string) []word {
	if strings.Contains(name, ".json") {
		for strings.HasPrefix(source, "#") || strings.Contains(source, "\n#") { // RNNLG's comments
			start := strings.Index(source, "#")
			source = source[:start] + source[start+strings.Index(source[start:], "\n"):]
		}
		return wordsOfJSON(source)
	}

	var words []word
	for i, line := range strings.Split(source, "\n") {
		isHeader := i == 0 && strings.HasSuffix(name, ".csv")
		if !isHeader {
			words = appendWords(words, line, i+1)
		}
	}
	return words
}

// wordsOfJSON returns the words of all strings but the keys.
func wordsOfJSON(text string) []word {
	var words []word
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowInvalidUTF8(true))
	line := 1
	counted := 0
	for {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return words
		}
		if err != nil {
			panic(fmt.Sprint("the text is not JSON: ", err))
		}
		end := int(decoder.InputOffset())
		line += strings.Count(text[counted:end], "\n")
		counted = end

		isKey := strings.HasPrefix(strings.TrimLeft(text[end:], " "), ":")
		if token.Kind() == jsontext.KindString && !isKey {
			words = appendWords(words, token.String(), line)
		}
	}
}

// checkNothingIsLost reads a source with a lossChecker around each adapter.
func checkNothingIsLost(t *testing.T, source string) {
	t.Helper()
	var o pipeline.ValidateOptions
	for _, adapter := range zoo.Adapters() {
		o.Adapters = append(o.Adapters, lossChecker{Adapter: adapter, t: t})
	}
	summary, err := pipeline.Validate(t.Context(), []string{source}, o)
	ct.Must(t, err)
	if len(summary.Stats.Splits) == 0 {
		t.Error("no record was read")
	}
}

func TestEveryStringOfTheSourceIsInTheRecord(t *testing.T) {
	for _, adapter := range zoo.Adapters() {
		dataset := adapter.Describe().Name
		t.Run(dataset, func(t *testing.T) {
			checkNothingIsLost(t, sampleOf(t, dataset).Write(t))
		})
	}
}

func TestUnknownKeysAreKept(t *testing.T) {
	for _, test := range []struct{ name, dataset, old, replacement, want string }{
		{"deep in a turn", "sgd", `"act": "REQ_MORE"`, `"act": "REQ_MORE", "n": 1`, `{"/frames/0/actions/0/n":1}`},
		{"after the list", "squad", "]}]}]}]}", `]}]}]}], "note": "x"}`, `"version":"v2.0","note":"x"`},
		{"a further item", "clinc150", `"alarm"]]`, `"alarm", "x"]]`, `{"/2":"x"}`},
		{"a further column", "e2e", "\n", ",note\n", `{"note":"note"}`},
	} {
		t.Run(test.name, func(t *testing.T) {
			built := ct.Build(t, options(), edited(t, test.dataset, test.old, test.replacement).Write(t))
			if got := jsonOf(t, built.Records); !strings.Contains(got, test.want) {
				t.Errorf("got %s, want %s in it", got, test.want)
			}
		})
	}
}
