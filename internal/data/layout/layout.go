// Package layout names the files and folders of an output folder. It is apart from package publish, which
// writes them, because package corpus reads them and publish imports corpus.
package layout

// The files, by their paths in the output folder.
const (
	Manifest      = "manifest.json"
	Card          = "README.md"
	Rejects       = "rejects.jsonl"
	StatsJSON     = "stats/stats.json"
	StatsMarkdown = "stats/stats.md"
)

// The folders at the top of the output folder.
const (
	Records     = "records"
	Sequences   = "sequences"
	Resources   = "resources"
	Memnet      = "memnet"
	MixtureData = "data"
	// WorkArea holds all unfinished work.
	WorkArea = ".babizoo"
)

// The kinds of output folder, as a manifest names them. Each export format is a kind too.
const (
	KindCorpus    = "corpus"
	KindSequences = "sequences"
	KindMixture   = "mixture"
)

// Tool is what a manifest of ours has under the key "tool".
const Tool = "babizoo"

// TableFolders returns the folders in which readers look for Parquet and JSONL files.
func TableFolders() []string {
	return []string{Records, Sequences, Resources, Memnet, MixtureData}
}
