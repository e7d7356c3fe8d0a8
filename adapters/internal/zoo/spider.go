package zoo

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

// This file has the two datasets of questions to databases. The side file tables.json lists each database's schema.
// The text of a query is under "query". The key "sql" has its parse tree, which stays in the extra.

// spider reads a list of questions:
//
//	{"db_id": "harbour", "question": "How many ferries are there?", "query": "SELECT count(*) FROM ferry"}
type spider struct{}

// sparc reads a list of series of questions. "final" is the goal of a series, and no turn of it:
//
//	{"database_id": "harbour", "interaction": [{"utterance": "List the ferries.", "query": "SELECT * FROM ferry"}],
//	 "final": {"utterance": "Which ferries are there?", "query": "SELECT * FROM ferry"}}
type sparc struct{}

func (spider) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "spider",
		Description: "Spider: questions to many databases, each with its SQL query",
		License:     "CC BY-SA 4.0",
		Citation: "Yu et al. Spider: A Large-Scale Human-Labeled Dataset for Complex and Cross-Domain " +
			"Semantic Parsing and Text-to-SQL Task. 2018",
		Subsets: "default; others, for train_others.json",
		Counts:  counts(defaultSubset, 7_000, 1_034, 0),
	}
}

func (sparc) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "sparc",
		Description: "SParC: series of questions to Spider's databases, each question with its SQL query",
		License:     "not known",
		Citation:    "Yu et al. SParC: Cross-Domain Semantic Parsing in Context. 2019",
	}
}

const schemasFile = "tables.json"

var (
	spiderMarks = regexp.MustCompile(`"query_toks_no_value"`)
	sparcMarks  = regexp.MustCompile(`"utterance_toks"`)
)

func isSchemasFile(name string, head []byte) bool {
	return baseName(name) == schemasFile && bytes.Contains(head, []byte(`"column_names`))
}

func (spider) recognize(name string, head []byte) (adapters.Match, bool) {
	if isSchemasFile(name, head) {
		return sideFile(), true
	}
	m, ok := claimObjects(head, spiderMarks, "db_id", "question", "query")
	if baseName(name) == "train_others.json" {
		m.Subset = "others"
	}
	return m, ok
}

func (sparc) recognize(name string, head []byte) (adapters.Match, bool) {
	if isSchemasFile(name, head) {
		return sideFile(), true
	}
	m, ok := claimObjects(head, sparcMarks, "database_id", "interaction", "query")
	// CoSQL has the same keys.
	if strings.Contains(adapterkit.FolderName(name)+"/"+baseName(name), "cosql") {
		m.Subset = "cosql"
		m.SiblingOf = thisDataset
	}
	return m, ok
}

func (spider) read(f *file) error {
	return readQueries(f, "db_id", func(d *draft, item *value) {
		d.askDatabase(item.Get("question"), item.Get("query"))
	})
}

func (sparc) read(f *file) error {
	return readQueries(f, "database_id", func(d *draft, item *value) {
		for _, step := range someItems(item.Get("interaction")) {
			turn := d.askDatabase(step.Get("utterance"), step.Get("query"))
			turn.Extra = step.Extra()
		}
	})
}

// readQueries gives each record the schema of the database that it names under a key, and has addTurns do the rest.
func readQueries(f *file, databaseKey string, addTurns func(*draft, *value)) error {
	schemas := map[string]json.RawMessage{}
	err := f.readSide(schemasFile, "/*", func(_ []string, schema *value) {
		schemas[schema.Get("db_id").Text()] = schema.JSON()
	})
	if err != nil {
		return err
	}

	return f.readEach(f.items(), func(d *draft, item *value) {
		database := item.Get(databaseKey)
		schema, isKnown := schemas[database.Text()]
		if !isKnown {
			database.Failf("fields", "%s has no database %.60q", schemasFile, database.Text())
		}
		d.Domain = []string{database.Text()}
		d.Knowledge = &unified.Knowledge{Type: "schema", JSON: slices.Clone(schema)}
		addTurns(d, item)
	})
}

func (d *draft) askDatabase(question, query *value) *unified.Turn {
	turn := d.say(unified.User, filled(question), unified.TaskT2S)
	turn.SQL = new(filled(query))
	return turn
}
