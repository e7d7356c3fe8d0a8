package zoo

import (
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

// characterIdentification reads episodes, with scenes of utterances. An utterance has its tokens by sentence, and for
// each sentence the mentions: the first token, the one after the last, and everyone who is meant.
//
//	{"episodes": [{"scenes": [{"utterances": [{"speakers": ["Ilse"], "transcript": "Oh. We're late.",
//		"tokens": [["Oh", "."], ["We", "'re", "late", "."]],
//		"character_entities": [[], [[0, 1, "Ilse", "Omar"]]]}]}]}]}
type characterIdentification struct{}

func (characterIdentification) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "character_identification",
		Description: "Character Identification: scenes from a TV series, with who is meant by each mention of a person",
		License:     "Apache 2.0",
		Citation: "Zhou and Choi. " +
			"They Exist! Introducing Plural Mentions to Coreference Resolution and Entity Linking. 2018",
		Counts: counts(defaultSubset, 987, 122, 192),
	}
}

var (
	episodesStart   = regexp.MustCompile(`^\s*\{(\s*"\w+"\s*:\s*"[^"]*"\s*,)*\s*"episodes"\s*:\s*\[`)
	charactersMarks = regexp.MustCompile(`"scene_id"\s*:\s*"s\d\d_e\d\d_c\d\d"`)
)

func (characterIdentification) recognize(_ string, head []byte) (adapters.Match, bool) {
	if !episodesStart.Match(head) || !hasKeys(head, "scenes", "character_entities") {
		return adapters.Match{}, false
	}
	return claim(head, charactersMarks), true
}

func (characterIdentification) read(f *file) error {
	return f.readBelow("episodes", func(episode *value, header adapterkit.Object) {
		scenes := episode.Get("scenes").Detach()
		if f.rejects(episode) {
			return
		}
		around := slices.Concat(episode.Rest(), header)
		for _, scene := range scenes {
			d := f.newDraft()
			for _, utterance := range someItems(scene.Get("utterances")) {
				d.addSceneTurn(utterance)
			}
			f.add(d, scene, around)
		}
	})
}

func (d *draft) addSceneTurn(source *value) {
	turn := d.say(unnamedRole, source.Get("transcript").Text())
	if speakers := source.Get("speakers").Texts(); len(speakers) > 0 {
		turn.Roles = speakers
	}

	tokens := source.Get("tokens")
	places := placeTokens(turn.Utterance, tokens)
	for sentence, mentions := range source.Get("character_entities").Items() {
		for _, mention := range mentions.Items() {
			if sentence >= len(places) {
				mention.Failf("span", "there are no tokens for this sentence")
				continue
			}
			d.addMention(turn, mention, places[sentence])
		}
	}
	if turn.Characters != nil {
		turn.Tasks = []unified.Task{unified.TaskCI}
	}
	tokens.Keep()
	turn.Extra = source.Extra()
}

// addMention adds a span for each character that a mention means.
func (d *draft) addMention(turn *unified.Turn, mention *value, sentence []place) {
	const offsets = 2

	begin := mention.At(0).Int()
	end := mention.At(1).Int()
	if begin < 0 || begin >= end || end > len(sentence) {
		mention.Failf("span", "%d to %d is no span of a sentence of %d tokens", begin, end, len(sentence))
		return
	}
	first := sentence[begin]
	last := sentence[end-1]
	isPlaced := first.isFound && last.isFound
	if !isPlaced {
		d.warnf("unplaced-mention", "turn %d has a mention whose tokens are not in its transcript", len(d.Dialog)-1)
	}

	for i := range max(len(mention.Items())-offsets, 1) {
		var span unified.Span
		if isPlaced {
			span = spanOf(turn.Utterance, first.from, last.to)
		}
		span.Value = new(filled(mention.At(offsets + i)))
		turn.Characters = append(turn.Characters, span)
	}
	if !isPlaced {
		mention.Keep()
	}
}

// place is where a token stands in a text, in bytes.
type place struct {
	from, to int
	isFound  bool
}

// placeTokens finds each token of each sentence in the text. A token must follow the one before it closely, but not at
// once: in places, the tokens lack a sign that the text has.
func placeTokens(text string, sentences *value) [][]place {
	const maxSkippedBytes = 16

	var all [][]place
	done := 0
	for _, sentence := range sentences.Items() {
		var places []place
		for _, token := range sentence.Texts() {
			near := text[done:min(done+maxSkippedBytes+len(token), len(text))]
			skipped := strings.Index(near, token)
			if skipped < 0 {
				places = append(places, place{})
				continue
			}
			from := done + skipped
			done = from + len(token)
			places = append(places, place{from: from, to: done, isFound: true})
		}
		all = append(all, places)
	}
	return all
}
