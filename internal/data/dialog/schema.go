package dialog

import (
	"encoding/json"
	"strings"
)

// schemaLines returns a line for each table of a database, such as
//
//	Table trip(id primary key, ferry_id references ferry.id, day)
//
// The schema is in the form of Spider's tables.json, or lists each table's columns under its name. For any other, the
// result is nil.
func schemaLines(schema json.RawMessage) []string {
	var spider spiderSchema
	if json.Unmarshal(schema, &spider) == nil && len(spider.Tables) > 0 {
		return spider.lines()
	}

	var lines []string
	for _, table := range membersOf(schema) {
		var columns []string
		if json.Unmarshal(table.value, &columns) != nil {
			return nil
		}
		lines = append(lines, tableLine(table.key, columns))
	}
	return lines
}

func tableLine(name string, columns []string) string {
	return "Table " + name + "(" + strings.Join(columns, ", ") + ")"
}

// spiderSchema has the names that the queries use. A key is given by the indices of its columns.
type spiderSchema struct {
	Tables  []string       `json:"table_names_original"`
	Columns []spiderColumn `json:"column_names_original"`
	// PrimaryKeys has a number for a key of one column, and a list for one of several.
	PrimaryKeys []any    `json:"primary_keys"`
	ForeignKeys [][2]int `json:"foreign_keys"`
}

// spiderColumn is written as [table, name]. The first is "*", whose table is -1.
type spiderColumn struct {
	table int
	name  string
}

func (c *spiderColumn) UnmarshalJSON(text []byte) error {
	return json.Unmarshal(text, &[2]any{&c.table, &c.name})
}

func (s *spiderSchema) lines() []string {
	notes := map[int]string{}
	for _, column := range flatten(s.PrimaryKeys) {
		notes[column] = " primary key"
	}
	for _, key := range s.ForeignKeys {
		if s.isInTable(key[1]) {
			target := s.Columns[key[1]]
			notes[key[0]] += " references " + s.Tables[target.table] + "." + target.name
		}
	}

	columns := make([][]string, len(s.Tables))
	for i, column := range s.Columns {
		if s.isInTable(i) {
			columns[column.table] = append(columns[column.table], column.name+notes[i])
		}
	}
	lines := make([]string, len(s.Tables))
	for i, table := range s.Tables {
		lines[i] = tableLine(table, columns[i])
	}
	return lines
}

// isInTable reports whether an index is that of a column, and that column is one of a table's.
func (s *spiderSchema) isInTable(column int) bool {
	if column < 0 || column >= len(s.Columns) {
		return false
	}
	return 0 <= s.Columns[column].table && s.Columns[column].table < len(s.Tables)
}

// flatten returns the numbers in a list, and in the lists within it.
func flatten(list []any) []int {
	var numbers []int
	for _, item := range list {
		switch item := item.(type) {
		case float64:
			numbers = append(numbers, int(item))
		case []any:
			numbers = append(numbers, flatten(item)...)
		}
	}
	return numbers
}
