package zoo_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters/internal/zoo"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
)

const harbourTables = "Table ferry(id primary key, name)\nTable trip(ferry_id references ferry.id, day)\n"

// wantedExamples has some examples of each dataset's sample, in the form of examplesOf.
var wantedExamples = map[string][]string{
	"banking77": {"default/train ID\nUSER: My new card is a week late, where is it?\nIntents:\ncard_arrival"},
	"clinc150": {
		"full/test ID\nUSER: wake me before the first boat\nIntents:\nalarm",
		"full-oos/train ID\nUSER: how tall does a heron grow\nIntents:\noos",
	},
	"hwu64": {
		"fold1/train ID\nUSER: cheer the miller up\nIntents:\ngeneral_joke",
		"fold1/train SF\nUSER: wake Zoë at six on friday\nSlots:\ndate=friday; time=six",
	},
	"snips": {
		"full/train SF\nUSER: Will it hail in Pärnu at dusk\nSlots:\ncity=Pärnu; timeRange=at dusk",
		"full/validation ID\nUSER: Is there fog in Tartu\nIntents:\nGetWeather",
	},
	"sgd": {
		"default/train DST\nUSER: A ferry to Pärnu on the 3rd.\nDomains: Ferries_1\nState:\n" +
			"Ferries_1.date=the 3rd; Ferries_1.to=Pärnu",
		"default/train DCRG\nResult: name=Heron, leaves=12:00\nUSER: A ferry to Pärnu on the 3rd.\nSYSTEM:\n" +
			"The Heron sails at noon.",
		"default/train ID\nUSER: A ferry to Pärnu on the 3rd.\nIntents:\nFindFerry",
	},
	"multiwoz22": {
		"default/train DST\nUSER: Is the Reed Inn free tonight?\nDomains: hotel; taxi\nState:\nhotel.name=reed inn",
		"default/train SF\nUSER: Is the Reed Inn free tonight?\nSlots:\nhotel-name=Reed Inn",
	},
	"convlab": {
		"woz/train DST\nUSER: Some Latvian food, please.\nDomains: restaurant\nState:\nrestaurant.food=latvian",
		"woz/train DCRG\nResult: name=blue olive\nUSER: Some Latvian food, please.\nSYSTEM:\nTry the Blue Olive.",
	},
	"dailydialog": {
		"default/train CC\nROLE1: Rain again .\nROLE2: Good for the reeds !\nROLE1:\nIs it ?",
		"default/train ER\nROLE1: Rain again .\nEmotions:\nsadness",
		"default/train ER\nROLE1: Shut the gate .\nEmotions:\nneutral",
	},
	"squad": {
		"v2.0/validation MRC\nZoë built the mill in 1802. Ilse runs it now.\nQuestion: When was the mill built?\n" +
			"Answer:\n1802",
		"v2.0/validation MRC\nZoë built the mill in 1802. Ilse runs it now.\nQuestion: Who sold the mill?\n" +
			"Answer:\nunanswerable",
	},
	"dream": {
		"default/train MCQA\nW: Is the mill open yet?\nM: Not before 12:30.\nQuestion: When does the mill open?\n" +
			"Candidates: At dawn. | After noon. | At dusk.\nAnswer:\nAfter noon.",
	},
	"meld": {
		"default/train ER\nIlse: Oh no, we missed the ferry!\nOmar, Zoë: Again?\nEmotions:\nsurprise",
		"default/train ER\nOmar: The plums are ripe.\nEmotions:\njoy",
	},
	"canard": {
		"default/train QCR\narticle title: Mira Halden\nsection title: First films\nUSER: What did she make first?\n" +
			"SYSTEM: She made Night Orchard.\nUSER: Where was it shot?\nRewritten:\nWhere was Night Orchard shot?",
	},
	"dialogre": {
		"v2-en/train RRR\nSpeaker 1: This is my brother Omar.\nSpeaker 2, Speaker 3: Hello!\n" +
			"Pairs: Speaker 1 and Omar; Speaker 2 and Omar\nRelations:\n" +
			"Speaker 1 and Omar: per:siblings; Speaker 2 and Omar: unanswerable",
	},
	"character_identification": {
		"default/train CI\nOmar: Look at the clock.\nIlse: Oh, Zoë. We're late.\nMentions: Zoë; We\nCharacters:\n" +
			"Zoë=Zoë; We=Ilse, Omar",
	},
	"aste": {
		"14res/train ABSA\nROLE: The café soup was cold but the bread very fresh .\nOpinions:\n" +
			"target=café soup, opinion=cold, sentiment=negative; target=bread, opinion=very fresh, sentiment=positive",
	},
	"spider": {
		"default/validation T2S\n" + harbourTables +
			"USER: How many ferries are there?\nSQL:\nSELECT count(*) FROM ferry",
	},
	"sparc": {
		"default/validation T2S\n" + harbourTables + "USER: List the ferries.\nUSER: Only their names.\nSQL:\n" +
			"SELECT name FROM ferry",
	},
	"e2e": {
		"default/train DT\nname[The Heron], eatType[pub], customer rating[high]\nSYSTEM:\n" +
			"The Heron is a pub that its guests praise.",
	},
	"rnnlg": {"hotel/train DT\n?request(area)\nSYSTEM:\nwhich part of town suits you"},
	"dialogsum": {
		"default/test DS\n#Person1#: Oil the gate.\n#Person2#: Soon.\nSummary:\n#Person2# will oil the gate.",
	},
	"samsum": {
		"default/train DS\nIlse: Noon at the quay?\nOmar: :) I will be there\nSummary:\n" +
			"Ilse and Omar will meet at the quay at noon.",
	},
	"top": {
		"default/train SP\nQuestion: How far is Tartu?\nAnswer:\n" +
			"[IN:GET_DISTANCE How far is [SL:DESTINATION Tartu ] ? ]",
	},
	"alphanli": {
		"default/validation NLI\nBEGINNING: Omar left without his coat.\nENDING: He came home soaked.\n" +
			"Candidates: The sun shone all day. | A storm caught him on the dyke.\nAnswer:\n" +
			"A storm caught him on the dyke.",
	},
	"anli": {
		"R1/train NLI\nPREMISE: Every ferry has left the harbour.\nHYPOTHESIS: One ferry is still moored.\n" +
			"Candidates: entailment | neutral | contradiction\nAnswer:\ncontradiction",
	},
}

func TestExamples(t *testing.T) {
	for _, adapter := range zoo.Adapters() {
		dataset := adapter.Describe().Name
		t.Run(dataset, func(t *testing.T) {
			if len(wantedExamples[dataset]) == 0 {
				t.Fatal("the test has no example of this dataset")
			}
			built := ct.Build(t, options(), sampleOf(t, dataset).Write(t))
			ct.Equal(t, built.Rules(), `""`)

			got := examplesOf(t, built)
			for _, want := range wantedExamples[dataset] {
				if !slices.Contains(got, want) {
					t.Errorf("want\n%s\n\namong\n%s", want, strings.Join(got, "\n\n"))
				}
			}
		})
	}
}

// TestAnnotations covers the fields that no prompt shows.
func TestAnnotations(t *testing.T) {
	for _, test := range []struct {
		dataset string
		turn    int
		field   string
		want    string
	}{
		{"sgd", 0, "dialog_acts", `[
			{"act": "INFORM", "domain": "Ferries_1", "slot_value_table": [{"slot": "to",
				"values": [{"value": "Pärnu", "cononical_value": "Pärnu", "start": 11, "end": 16}]}]},
			{"act": "INFORM", "domain": "Ferries_1", "slot_value_table": [{"slot": "date",
				"values": [{"value": "the 3rd", "cononical_value": "2019-03-03", "start": 20, "end": 27}]}]}]`},
		{"sgd", 1, "query", `{"method": "FindFerry", "parameters": {"date": "2019-03-03", "to": "Pärnu"}}`},
		{"sgd", 1, "extra", `null`},
		{"multiwoz22", 0, "dialog_acts", `[{"act": "Inform", "domain": "hotel", "slot_value_table": [{"slot": "name",
			"values": [{"value": "Reed Inn", "cononical_value": "reed inn", "start": 7, "end": 15}]}]}]`},
		{"multiwoz22", 1, "dialog_acts", `[
			{"act": "Request", "domain": "booking", "slot_value_table": [{"slot": "bookpeople"}]},
			{"act": "greet", "domain": "general"}]`},
		{"convlab", 0, "belief_state", `[{"domain": "restaurant", "informed_slot_value_table": [
			{"slot": "food", "values": [{"value": "latvian"}, {"value": "baltic"}]}]}]`},
		{"snips", 0, "slots_to_fill", `{"intent": "GetWeather", "slot_value_table": [
			{"slot": "city", "values": [{"value": "Pärnu", "start": 16, "end": 21}]},
			{"slot": "timeRange", "values": [{"value": "at dusk", "start": 22, "end": 29}]}]}`},
		{"dailydialog", 2, "dialog_acts", `[{"act": "question"}]`},
		{"squad", 1, "answers", `["1802", "in 1802"]`},
		{"squad", 1, "end", `26`},
		{"meld", 0, "emotions", `[{"emotion": "sadness", "sentiment": "negative"}]`},
		{"character_identification", 1, "characters", `[{"value": "Zoë", "start": 4, "end": 7},
			{"value": "Ilse", "start": 9, "end": 11}, {"value": "Omar", "start": 9, "end": 11}]`},
		{"rnnlg", 0, "dialog_acts", `[{"act": "inform", "slot_value_table": [
			{"slot": "name", "values": [{"value": "the reed inn"}]},
			{"slot": "dogsallowed", "values": [{"value": "yes"}]}]}]`},
		{"e2e", 0, "dialog_acts", `[{"act": "inform", "slot_value_table": [
			{"slot": "name", "values": [{"value": "The Heron"}]}, {"slot": "eatType", "values": [{"value": "pub"}]},
			{"slot": "customer rating", "values": [{"value": "high"}]}]}]`},
	} {
		t.Run(test.dataset+" "+test.field, func(t *testing.T) {
			record := ct.Build(t, options(), sampleOf(t, test.dataset).Write(t)).Records[0]
			turn := ct.JSONValues(t, jsonOf(t, record.Dialog[test.turn]))[0]
			ct.Equal(t, turn.(map[string]any)[test.field], test.want)
		})
	}
}
