package unified

// A resource is a side table of a dataset, which belongs to no single record. Its rows are of one of these types.

// Entry is a row of a list, such as a dataset's candidates or entities.
type Entry struct {
	Index int    `json:"index"` // from 0, in file order
	Text  string `json:"text" shape:"plain"`
}

// Triple is a fact: a row of a knowledge base, or an edge of a record's graph.
type Triple struct {
	Source   string `json:"source"`
	Relation string `json:"relation"`
	Target   string `json:"target"`
}

// Document is a row of a text collection: an article or a book.
type Document struct {
	Title     string   `json:"title" shape:"plain"`
	Sentences []string `json:"sentences" shape:"plain"`
}
