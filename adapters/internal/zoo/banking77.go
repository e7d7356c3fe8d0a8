package zoo

import (
	"regexp"
	"slices"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
)

// banking77 reads CSV:
//
//	text,category
//	Has my card been posted yet?,card_arrival
type banking77 struct{}

func (banking77) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "banking77",
		Description: "Banking77: questions to a bank, each with one of 77 intents",
		License:     "CC BY 4.0",
		Citation: "Casanueva, Temčinas, Gerz, Henderson and Vulić. " +
			"Efficient Intent Detection with Dual Sentence Encoders. 2020",
		Counts: counts(defaultSubset, 10_003, 0, 3_080),
	}
}

func bankingColumns() columns { return columns{"text", "category"} }

// bankingMarks matches some of the intents.
var bankingMarks = regexp.MustCompile(`\b(card_(arrival|linking|swallowed|about_to_expire)|fiat_currency_support|` +
	`Refund_not_showing_up|wrong_amount_of_cash_received|get_disposable_virtual_card|pending_top_up)\b`)

// recognize takes a file without the marks only on request or in the dataset's folder. Many tables have these columns.
func (banking77) recognize(name string, head []byte) (adapters.Match, bool) {
	if baseName(name) == "categories.json" {
		return sideFile(), bankingMarks.Match(head)
	}
	m, ok := bankingColumns().claim(head, bankingMarks)
	isInFolder := slices.Contains([]string{"banking_data", "banking77"}, adapterkit.FolderName(name))
	if ok && !bankingMarks.Match(head) && !isInFolder {
		m.Certainty = adapters.OnRequest
	}
	return m, ok
}

func (banking77) read(f *file) error {
	return f.readEach(f.rows(bankingColumns()), func(d *draft, row *value) {
		d.Domain = []string{"banking"}
		d.request(filled(row.Get("text")), filled(row.Get("category")))
	})
}
