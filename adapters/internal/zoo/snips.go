package zoo

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
)

// snips reads a file for each intent. An utterance is its chunks, joined with nothing between them:
//
//	{"GetWeather": [{"data": [{"text": "Is it dry in "}, {"text": "Tartu", "entity": "city"}]}]}
type snips struct{}

func (snips) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "snips",
		Description: "Snips: requests to a voice assistant, with seven intents and their slots",
		License:     "CC0 1.0",
		Citation: "Coucke et al. Snips Voice Platform: an embedded Spoken Language Understanding system " +
			"for private-by-design voice interfaces. 2018",
		Subsets: "full; small, for the short train files",
		Counts:  counts("full", 13_784, 700, 0),
	}
}

var (
	// snipsStart captures the intent.
	snipsStart = regexp.MustCompile(`^\s*\{\s*"([^"]+)"\s*:\s*\[\s*\{\s*"data"\s*:\s*\[\s*\{\s*"(text|entity)"`)
	snipsMarks = regexp.MustCompile(`^\s*\{\s*"(AddToPlaylist|BookRestaurant|GetWeather|PlayMusic|RateBook|` +
		`SearchCreativeWork|SearchScreeningEvent)"`)
)

func (snips) recognize(name string, head []byte) (adapters.Match, bool) {
	found := snipsStart.FindSubmatch(head)
	if found == nil {
		return adapters.Match{}, false
	}

	m := claim(head, snipsMarks)
	m.Section = string(found[1])
	m.Subset = "full"
	if strings.EqualFold(baseName(name), "train_"+m.Section+".json") {
		m.Subset = "small"
	}
	if strings.HasPrefix(baseName(name), "validate") {
		m.Split = "validation"
	}
	return m, true
}

func (snips) read(f *file) error {
	return forEach(f, adapterkit.JSONItems(f.Text, "/*/*"), func(item adapterkit.JSONItem) {
		d := f.newDraft()
		if item.Err != nil {
			if escaped := escapeSurrogates(item.Text); utf8.ValidString(escaped) && escaped != item.Text {
				item.Chunk = adapterkit.Chunk{Line: item.Line, Text: escaped}
				d.warnf("surrogate-pair", "a character is written as two surrogates, which is not UTF-8; it is mended")
			}
		}

		utterance := adapterkit.ParseValue(item.Chunk)
		marked := new(markedText)
		for _, chunk := range someItems(utterance.Get("data")) {
			slot := ""
			if entity := chunk.Get("entity"); entity.Exists() {
				slot = filled(entity)
			}
			marked.add(chunk.Get("text").Text(), slot)
		}
		d.markedRequest(marked, item.Path[0])
		f.add(d, utterance)
	})
}

// escapeSurrogates writes each UTF-16 surrogate that is encoded as if it were a character as JSON's escape for it. The
// JSON decoder then joins a pair. The official train file of PlayMusic has an emoji in that form, called CESU-8.
func escapeSurrogates(text string) string {
	const surrogateBytes = 3

	var escaped strings.Builder
	for len(text) > 0 {
		isSurrogate := len(text) >= surrogateBytes && text[0] == 0xED && text[1]&0xE0 == 0xA0 && text[2]&0xC0 == 0x80
		if !isSurrogate {
			escaped.WriteByte(text[0])
			text = text[1:]
			continue
		}
		fmt.Fprintf(&escaped, `\u%04X`, 0xD000|int(text[1]&0x3F)<<6|int(text[2]&0x3F))
		text = text[surrogateBytes:]
	}
	return escaped.String()
}
