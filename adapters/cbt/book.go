package cbt

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

// titleMark starts the first line of each book.
const titleMark = "_BOOK_TITLE_"

func looksLikeBooks(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(head), []byte(titleMark))
}

// booksMatch reads a file of books as a resource. That is named after the file's split, or else after the file.
func booksMatch(path string, certainty adapters.Certainty) adapters.Match {
	split := adapterkit.FileSplit(adapterkit.FileStem(path))
	return adapters.Match{
		Layout:    adapters.Books,
		Shape:     adapters.Documents,
		Resource:  "books/" + cmp.Or(split, adapterkit.FileSubset(path)),
		Certainty: certainty,
	}
}

func parseBook(book adapters.Block, sink adapters.Sink) error {
	first := book.Lines[0]
	title, ok := strings.CutPrefix(first.Text, titleMark)
	if !ok {
		return unified.Errorf(first.Number, "wrong-content", "there is text before the first %s line", titleMark)
	}
	sink.Document(unified.Document{Title: strings.TrimLeft(title, " :"), Sentences: tsv.Texts(book.Lines[1:])})
	return nil
}
