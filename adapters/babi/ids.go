package babi

import (
	"math"
	"strconv"
	"strings"
)

// separatesIDs is for the supporting facts of a question, and for the tags of a statement.
func separatesIDs(r rune) bool { return r == ' ' || r == ',' }

// parseID reads a whole number from 0. It may be written as 3.0, as pandas saves a column that has empty cells.
func parseID(text string) (id int, ok bool) {
	if id, err := strconv.Atoi(text); err == nil {
		return id, id >= 0
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || number != math.Trunc(number) || number < 0 || number > math.MaxInt32 {
		return 0, false
	}
	return int(number), true
}

// isIDList reports whether a field has one or more IDs, and nothing else.
func isIDList(field string) bool {
	found := false
	for text := range strings.FieldsFuncSeq(field, separatesIDs) {
		if _, ok := parseID(text); !ok {
			return false
		}
		found = true
	}
	return found
}
