package pipeline

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/unified"
)

const (
	defaultPartBytes      = 16 << 20
	defaultKnowledgeLimit = 50
)

// Options are the choices for Build, Convert and Validate. Only Adapters must be set.
type Options struct {
	// Adapters read the datasets: builtin.Adapters, with any of the program's own.
	Adapters  []adapters.Adapter
	Selection corpus.Selection
	// Format is that of the records: "parquet", the default, or "jsonl".
	Format string

	// Dataset (an adapter's name), Subset and Split are for the files whose names do not tell. If
	// there are no such files, they overrule the names.
	Dataset, Subset, Split string
	// Task is the family for records whose format does not say.
	Task unified.Task
	// Encoding, such as "windows-1252", is for the files that are neither UTF-8 nor UTF-16.
	Encoding string

	// Entities is a list of names, one a line, to use in place of the dataset's own.
	Entities string
	// Knowledge is the source to attach to each movie question: "kb", "wiki", "ie", or "" for none.
	Knowledge string
	// KnowledgeFile holds that source, in place of the dataset's own file.
	KnowledgeFile string
	// KnowledgeLimit is the most facts for one question; 0 means 50.
	KnowledgeLimit int

	// SkipErrors leaves faulty records out and lists them in rejects.jsonl, instead of failing.
	SkipErrors bool
	// PartBytes is how much of a source file goes into one shard; 0 means 16 MiB.
	PartBytes int64
	// Workers is how many parts are worked on at once; 0 means one per CPU.
	Workers int
	// Stdin is what the source "-" reads.
	Stdin io.Reader
	// Progress, if set, is called as the work goes on, from one goroutine at a time.
	Progress func(Progress)

	testStore store.Store
}

// Hugging Face refuses any other name for a split.
var splitName = regexp.MustCompile(`^\w+$`)

// checkNames makes sure that names can stand in a path and in the card. Empty ones pass.
func checkNames(dataset, subset, split string) error {
	for _, name := range []string{dataset, subset} {
		if name != filename.Safe(name) || len(name) > 200 {
			return fmt.Errorf("the name %q must be of letters, digits and _-.=+ only, and not start with a dot", name)
		}
	}
	if split != "" && !splitName.MatchString(split) || split == "all" || len(split) > 200 {
		return fmt.Errorf("the split %q must be of ASCII letters, digits and underscores only, and not be \"all\"", split)
	}
	return nil
}

// prepare checks the options and fills in their defaults.
func (j *job) prepare(sources []string) error {
	j.store, j.meter.report = cmp.Or(j.testStore, store.Any()), j.Progress
	var names []string
	for _, adapter := range j.Adapters {
		name := adapter.Describe().Name
		if name == "" || slices.Contains(names, name) {
			return fault.Usagef("each adapter needs a name of its own, which %q is not", name)
		}
		names = append(names, name)
	}
	if _, err := input.Encoding(j.Encoding); err != nil {
		return err
	}
	if err := checkNames("", j.Subset, j.Split); err != nil {
		return fault.Usagef("%v", err)
	}
	switch {
	case len(sources) == 0:
		return fault.Usagef("name at least one file, folder or archive to read")
	case !slices.Contains([]string{"", "parquet", "jsonl"}, j.Format):
		return fault.Usagef("there is no format %q for records; there are parquet and jsonl", j.Format)
	case j.Dataset != "" && !slices.Contains(names, j.Dataset):
		return fault.Usagef("there is no dataset %q; there are %s. For a corpus of your own, use fbdialog or dialogzoo, "+
			"and name it with --subset", j.Dataset, strings.Join(names, ", "))
	case j.Task != "" && !slices.Contains(unified.Tasks(), j.Task):
		return fault.Usagef("there is no task family %q; there are %v", j.Task, unified.Tasks())
	case !slices.Contains([]string{"", "kb", "wiki", "ie"}, j.Knowledge):
		return fault.Usagef("there is no source of knowledge %q; there are kb, wiki and ie", j.Knowledge)
	case j.Knowledge == "" && (j.KnowledgeFile != "" || j.KnowledgeLimit != 0):
		return fault.Usagef("say with --knowledge kb, wiki or ie which source of knowledge is meant")
	case j.Workers < 0 || j.PartBytes < 0 || j.KnowledgeLimit < 0:
		return fault.Usagef("the number of workers, the size of a part and the knowledge limit cannot be negative")
	}
	j.Format, j.PartBytes = cmp.Or(j.Format, "parquet"), cmp.Or(j.PartBytes, defaultPartBytes)
	if j.Knowledge != "" {
		j.KnowledgeLimit = cmp.Or(j.KnowledgeLimit, defaultKnowledgeLimit)
	}
	return nil
}

// shapingOptions returns the options that bear on the output, for the manifest. The files that options
// name are among its inputs.
func (j *job) shapingOptions() map[string]string {
	options := map[string]string{
		"select": strings.Join(j.Selection.Patterns, ","), "split": strings.Join(j.Selection.Splits, ","),
		"dataset": j.Dataset, "subset": j.Subset, "as-split": j.Split, "as-task": string(j.Task),
		"encoding": j.Encoding, "knowledge": j.Knowledge,
	}
	set := func(flag string, given bool, value any) {
		if given {
			options[flag] = fmt.Sprint(value)
		}
	}
	set("format", j.Format != "parquet", j.Format)
	set("entities", j.Entities != "", filepath.Base(j.Entities))
	set("knowledge-file", j.KnowledgeFile != "", filepath.Base(j.KnowledgeFile))
	set("knowledge-limit", j.Knowledge != "", j.KnowledgeLimit)
	set("on-error", j.SkipErrors, "skip")
	set("part-bytes", j.PartBytes != defaultPartBytes, j.PartBytes)
	maps.Copy(options, j.settings)
	maps.DeleteFunc(options, func(_, value string) bool { return value == "" })
	return options
}

// meter sums the workers' progress.
type meter struct {
	mutex  sync.Mutex
	now    Progress
	report func(Progress)
}

func (m *meter) add(done, total int64) {
	if m.report == nil {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.now.Done += done
	m.now.Total += total
	m.report(m.now)
}
