// Package textlist keeps millions of short texts, such as ids, in less memory than a slice of strings takes.
package textlist

// List is a list of texts. The zero value is empty.
type List struct {
	bytes []byte
	ends  []int
}

// Append adds a text, and returns its index.
func (l *List) Append(text string) int {
	l.bytes = append(l.bytes, text...)
	l.ends = append(l.ends, len(l.bytes))
	return len(l.ends) - 1
}

// At returns the text that has the given index.
func (l *List) At(index int) string {
	start := 0
	if index > 0 {
		start = l.ends[index-1]
	}
	return string(l.bytes[start:l.ends[index]])
}
