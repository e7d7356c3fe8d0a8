package tokenizer

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// scripts/tokens/check.py compares this package with Python's library on real tokenizers.

const (
	letters = `"model": {"type": "BPE", "unk_token": "?", "fuse_unk": true,
		"merges": ["a b", ["▁", "ab"], "< s", "<s >"],
		"vocab": {"?": 0, "a": 1, "b": 2, "ab": 3, "▁": 4, "▁ab": 5, " ": 6,
			"<": 7, "s": 8, ">": 9, "<s": 10, "<s>": 11}}`
	special      = `"added_tokens": [{"id": 11, "content": "<s>", "special": true}]`
	unigramModel = `"model": {"unk_id": 0, "vocab": [["?", 0], ["a", -3], ["b", -3], ["c", -3], ["ab", -4],
		["bc", -3.5], ["<s>", 0], ["<", -9], ["s", -9], [">", -9]]}`
	wordPieces = `"pre_tokenizer": {"type": "BertPreTokenizer"}, "model": {"unk_token": "[UNK]",
		"continuing_subword_prefix": "##", "max_input_chars_per_word": 9,
		"vocab": {"[UNK]": 0, "cafe": 1, "##s": 2, "!": 3, "語": 4}}`
)

func mustParse(t testing.TB, members ...string) *Tokenizer {
	t.Helper()
	parsed, err := Parse([]byte("{"+strings.Join(members, ",")+"}"), Extras{})
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// spell returns the tokens, with a bar between two.
func (t *Tokenizer) spell(ids []int) string {
	var tokens []string
	for _, id := range ids {
		tokens = append(tokens, t.vocabulary.texts[id])
	}
	return strings.Join(tokens, "|")
}

func TestEncode(t *testing.T) {
	const llama2 = `"normalizer": {"type": "Sequence", "normalizers": [{"type": "Prepend", "prepend": "▁"},
		{"type": "Replace", "pattern": {"String": " "}, "content": "▁"}]}`
	const metaspaceFirst = `"pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "first"}`
	const bert = `"normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true,
		"lowercase": true}`
	added := func(options string) string { return `"added_tokens": [{"content": "ba", ` + options + `}]` }

	tests := []struct {
		name    string
		members []string
		in      Input
		want    string
	}{
		{"merges", []string{letters}, Input{Text: "aabb"}, "a|ab|b"},
		{"unknown characters fuse", []string{letters}, Input{Text: "axyb"}, "a|?|b"},
		{"a special token", []string{letters, special}, Input{Text: "a<s>", HasSpecial: true}, "a|<s>"},
		{"no merge makes a special token", []string{letters, special}, Input{Text: "<s>"}, "<s|>"},
		{"a break", []string{letters, special}, Input{Text: "<s><s>", HasSpecial: true, Breaks: []int{4}}, "<s>|<s|>"},
		{"a mark before each part", []string{letters, special, llama2}, Input{Text: "ab a<s>ab", HasSpecial: true},
			"▁ab|▁|a|<s>|▁ab"},
		{"a mark before the first", []string{letters, special, metaspaceFirst},
			Input{Text: "ab<s>ab", HasSpecial: true}, "▁ab|<s>|ab"},
		{"strips", []string{letters, added(`"lstrip": true, "rstrip": true`)}, Input{Text: "a  ba b"}, "a|ba|b"},
		{"a single word", []string{letters, added(`"single_word": true`)}, Input{Text: "bba ba"}, "b|b|a| |ba"},
		{"the best sum", []string{unigramModel}, Input{Text: "abcxxa"}, "a|bc|?|a"},
		{"Unigram makes no special token", []string{unigramModel, special}, Input{Text: "<s>"}, "<|s|>"},
		{"BERT", []string{wordPieces, bert}, Input{Text: "CA\x00FÉS!語語 cafex cafessssss"}, "cafe|s|!|語|語|[UNK]|[UNK]"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tokenizer := mustParse(t, test.members...)
			ids, _ := tokenizer.Encode(test.in)
			if got := tokenizer.spell(ids); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestASpanHasEachTokenThatHoldsAPartOfIt(t *testing.T) {
	const metaspace = `"pre_tokenizer": {"type": "Metaspace", "replacement": "▁"}`
	const stripping = `"added_tokens": [{"content": "<s>", "rstrip": true}]`
	tests := []struct {
		name                  string
		members               []string
		before, within, after string
		want                  string
	}{
		{"whole tokens", []string{letters}, "b", "ab", "b", "ab"},
		{"tokens across both edges", []string{letters}, "ba", "bba", "bb", "ab|b|ab"},
		{"the space before a word", []string{letters, metaspace}, "b b ", "ab", " a", "▁ab"},
		{"swallowed space", []string{letters, stripping}, "<s> ", " b<s>", " a", "b|<s>"},
		{"nothing, at the end", []string{letters}, "ab", "", "", ""},
		{"words", []string{wordPieces}, "cafe  ! ", "cafes", " !", "cafe|s"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tokenizer := mustParse(t, test.members...)
			span := Span{Start: len(test.before), End: len(test.before + test.within)}
			ids, spans := tokenizer.Encode(Input{Text: test.before + test.within + test.after, Spans: []Span{span}})
			if got := tokenizer.spell(ids[spans[0].Start:spans[0].End]); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestTheFrame(t *testing.T) {
	got := mustParse(t, letters, `"post_processor": {"type": "Sequence", "processors": [{"type": "ByteLevel"},
		{"type": "BertProcessing", "cls": ["a", 1], "sep": ["b", 2]},
		{"type": "TemplateProcessing", "special_tokens": {"<s>": {"ids": [11]}},
			"single": [{"SpecialToken": {"id": "<s>"}}, {"Sequence": {"id": "A"}}]}]}`).Frame()
	if diff := cmp.Diff(Frame{Before: []int{11, 1}, After: []int{2}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestWhatIsNotImplementedIsRefusedByName(t *testing.T) {
	splitAt := func(regex string) string {
		const format = `%s, "pre_tokenizer": {"type": "Split", "behavior": "Isolated", "pattern": {"Regex": %q}}`
		return fmt.Sprintf(format, letters, regex)
	}
	const damagedCharsmap = `, "normalizer": {"type": "Precompiled", "precompiled_charsmap": "/w=="}`
	tests := map[string]string{
		"normalizer: Nmt is not":           letters + `, "normalizer": {"type": "Nmt"}`,
		"pre_tokenizer: Digits is not":     letters + `, "pre_tokenizer": {"type": "Digits"}`,
		"post_processor: Roberta":          letters + `, "post_processor": {"type": "RobertaProcessing"}`,
		`the key "fold" is not`:            letters + `, "normalizer": {"type": "NFC", "fold": true}`,
		"charsmap is missing or damaged":   letters + damagedCharsmap,
		"the syntax at `\\w+`":             splitAt(`\s|\w+`),
		"the syntax at `$`":                splitAt(`a$`),
		"the `{1,3}+` in":                  splitAt(`a{1,3}+`),
		"the Regex `a)` is not":            splitAt(`a)`),
		"model: WordLevel is not":          `"model": {"type": "WordLevel", "vocab": {}}`,
		"dropout is not":                   `"model": {"type": "BPE", "dropout": 0.1}`,
		"end_of_word_suffix is not":        `"model": {"type": "BPE", "end_of_word_suffix": "</w>"}`,
		"a token that is not in the vocab": `"model": {"type": "BPE", "vocab": {"a": 0}, "merges": ["a a"]}`,
		"is not between 0 and":             `"model": {"type": "BPE", "vocab": {"a": 99999999999}}`,
		"/vocab has a value of the wrong":  `"model": {"type": "BPE", "vocab": 3}`,
		`there is no "model"`:              ``,
	}
	for want, members := range tests {
		t.Run(want, func(t *testing.T) {
			_, err := Parse([]byte("{"+members+"}"), Extras{})
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestNormalFormsAreTheLibrarys(t *testing.T) {
	tests := []struct{ name, form, text, want string }{
		{"composes", "NFC", "e\u0301", "é"},
		{"no joiner among many marks", "NFC", "e" + strings.Repeat("\u0301", 40) + "\u0323",
			"ẹ" + strings.Repeat("\u0301", 40)},
		{"a newer character stays", "NFKC", "\u32ffＡ", "\u32ffA"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			n := mustParse(t, letters, `"normalizer": {"type": "`+test.form+`"}`).normalizer
			if got := n.apply(test.text); got != test.want {
				t.Errorf("got %+q, want %+q", got, test.want)
			}
		})
	}
}

func wordsOf(find pattern, text string) []string {
	var words []string
	find(text, func(start, end int) { words = append(words, text[start:end]) })
	return words
}

func TestTheScannersMatchTheirExpressions(t *testing.T) {
	fragments := strings.Split(" | |\n|\r|\t|\u00a0|'|s|LL|re|é|語|1|234|½|.|/|\x7f|🙂|\u0301|\U00010d50", "|")
	random := rand.New(rand.NewPCG(1, 9))
	for _, expression := range []string{gpt2Regex, llama3Regex, qwenRegex} {
		general, err := regexPattern(expression)
		if err != nil {
			t.Fatal(err)
		}
		for range 3000 {
			var text strings.Builder
			for range random.IntN(12) {
				text.WriteString(fragments[random.IntN(len(fragments))])
			}
			want := wordsOf(general, text.String())
			if diff := cmp.Diff(want, wordsOf(knownPattern(expression), text.String())); diff != "" {
				t.Fatalf("%s on %q:\n%s", expression, text.String(), diff)
			}
		}
	}
}

func BenchmarkPatterns(b *testing.B) {
	text := strings.Repeat("USER: I'd like a table for 6, in a moderate price range.\n", 40)
	general, err := regexPattern(llama3Regex)
	if err != nil {
		b.Fatal(err)
	}
	for name, find := range map[string]pattern{"scanner": knownPattern(llama3Regex), "regexp2": general} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				find(text, func(int, int) {})
			}
		})
	}
}
