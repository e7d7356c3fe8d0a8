package plan

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/data/description"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

// inputFile is a file, and what the adapters made of it.
type inputFile struct {
	*input.File
	claims claims
	// whyUnclaimed is set for a file that only a fallback adapter or a description can still have read. fallbacks
	// are the claims of those adapters.
	whyUnclaimed string
	fallbacks    claims
	// remark tells the user of another way to read the file, or is empty.
	remark string
	// isChosen says that --dataset or a description has named its adapter.
	isChosen bool
	// isStray says that a fault of the file does not stop the job.
	isStray bool

	// descriptions are the babizoo.yaml files that apply, the nearest first, and entry is the file's own in them.
	descriptions []*descriptionFile
	entry        *description.Entry

	// sources are those that were made of the file, and errors those that they have failed with.
	sources []*draft
	errors  []unified.Finding
}

// splits returns what the file's path says about its split. Only the part below what the user has named counts, since
// the rest is the place where the user keeps the data. But a shard without a name always has that of its folder.
func (f *inputFile) splits() filename.Splits {
	if filename.IsNameless(f.Path) && path.Dir(f.OwnPath) == "." {
		return filename.SplitsOf(path.Base(path.Dir(f.Path)) + "/" + path.Base(f.Path))
	}
	return filename.SplitsOf(path.Join(path.Dir(f.OwnPath), path.Base(f.Path)))
}

// namedAdapter is an adapter with its name, which costs a call of Describe.
type namedAdapter struct {
	adapter adapters.Adapter
	name    string
	// isFallback is Descriptor.Fallback, and isCollected says that it has a Collection.
	isFallback, isCollected bool
}

func named(adapter adapters.Adapter) namedAdapter {
	descriptor := adapter.Describe()
	return namedAdapter{
		adapter:     adapter,
		name:        descriptor.Name,
		isFallback:  descriptor.Fallback,
		isCollected: descriptor.Collection != "",
	}
}

// claim is one adapter's reading of a file.
type claim struct {
	namedAdapter
	adapters.Match
}

// claims are the claims on one file, the most certain first.
type claims []claim

// best returns the claims that tie for the first place. A claim that is OnRequest is never among them.
func (all claims) best() claims {
	if len(all) == 0 || all[0].Certainty == adapters.OnRequest {
		return nil
	}
	end := 1
	for end < len(all) && all[end].Certainty == all[0].Certainty {
		end++
	}
	return all[:end]
}

// by returns the claim of the named adapter, if it has one.
func (all claims) by(adapterName string) (claim, bool) {
	for _, c := range all {
		if c.name == adapterName {
			return c, true
		}
	}
	return claim{}, false
}

// maxLineBytes returns the longest line that any of the claims allows, or 0 if one has no limit.
func (all claims) maxLineBytes() int {
	longest := 0
	for _, c := range all {
		limit := scan.MaxLineBytes(c.Layout)
		if _, isReader := c.adapter.(adapters.RecordReader); isReader || limit == 0 {
			return 0
		}
		longest = max(longest, limit)
	}
	return longest
}

func (all claims) adapterNames() string {
	var names []string
	for _, c := range all {
		names = append(names, c.name)
	}
	return strings.Join(names, ", ")
}

// findFiles lists and unpacks the inputs, and asks the adapters about each file.
func (p *planner) findFiles(ctx context.Context, names []string) error {
	listed, err := p.finder.List(ctx, names)
	if err != nil {
		return err
	}

	if err := p.findDescriptions(ctx, names, listed); err != nil {
		return err
	}

	unpacked, err := parallel.Map(ctx, p.options.Workers, listed, p.newRecognizer().recognizeAll)
	if err != nil {
		return err
	}
	p.files = slices.Concat(unpacked...)
	return p.findPackedDescriptions(ctx)
}

// recognizer asks the adapters about files.
type recognizer struct {
	finder *input.Finder
	// fallbacks are asked only about the files that the adapters leave. One that is requested is among the adapters.
	adapters, fallbacks []namedAdapter
	requested           string // the adapter that --dataset names, if any
	descriptions        descriptionIndex
}

func (p *planner) newRecognizer() recognizer {
	r := recognizer{finder: p.finder, requested: p.options.Dataset, descriptions: p.descriptions}
	for _, adapter := range Active(p.options.Adapters) {
		if a := named(adapter); a.isFallback && a.name != r.requested {
			r.fallbacks = append(r.fallbacks, a)
		} else {
			r.adapters = append(r.adapters, a)
		}
	}
	return r
}

// recognizeAll returns the files within a listed one. A damaged archive stands for all of its members.
func (r recognizer) recognizeAll(ctx context.Context, listed *input.File) ([]*inputFile, error) {
	var files []*inputFile
	for entry, err := range r.finder.Unpack(ctx, listed) {
		if damage := findings.As(err); damage != nil {
			return damaged(listed, files, damage), nil
		}
		if err != nil {
			return nil, err
		}

		file := &inputFile{File: entry.File}
		if file.Readable() && !description.IsFileName(file.Path) {
			r.recognize(ctx, file, entry)
		}
		files = append(files, file)
	}
	return files, nil
}

// damaged returns what stands for a listed file that could not be unpacked whole, given the files that it has yielded.
// A single compressed file that may be a stray one keeps its claims, so that it can be passed over.
func damaged(listed *input.File, yielded []*inputFile, damage *unified.Finding) []*inputFile {
	if len(yielded) == 1 && yielded[0].Name == listed.Name && yielded[0].whyUnclaimed != "" {
		yielded[0].Fault = damage
		return yielded
	}
	listed.Fault = damage
	return []*inputFile{{File: listed}}
}

// recognize sets a file's claims. If the file is not to be read, it also sets Ignored or Fault.
func (r recognizer) recognize(ctx context.Context, file *inputFile, entry input.Entry) {
	owners := r.adaptersThatKnowName(file)
	head := entry.Head

	if what, failedDownload := input.NotData(head.Text); what != "" {
		meantAsData := len(owners) > 0 || (failedDownload && hasNameOfData(file))
		if !meantAsData {
			file.Ignored = what
			return
		}
		// The claims are still taken, by name alone, so that --select can leave the file out.
		file.Fault = file.Errorf("not-data", "this is %s", what)
		file.Fault.Line = 1
		file.claims = r.claimsOn(file, owners, nil)
		return
	}

	file.claims = r.claimsOn(file, owners, head.Text)
	if head.SaysTooLittle() && !r.isSettled(file, head.Text) {
		head = entry.ReadOn()
		file.claims = r.claimsOn(file, owners, head.Text)
	}

	_, isRequested := file.claims.by(r.requested)
	isUnclaimed := len(file.claims.best()) == 0 && !isRequested
	if isUnclaimed || r.isNumberedTable(file, head.Text) {
		r.askFallbacks(ctx, file, head)
		return
	}
	file.MaxLineBytes = file.claims.maxLineBytes()
	file.remark = remarkOn(ctx, file, head)
}

// claimsOn asks the adapters that are not fallbacks about a file. The owners are those that know its name.
func (r recognizer) claimsOn(file *inputFile, owners []string, head []byte) claims {
	// Looking at the content is slow, and needless where another adapter knows the name.
	asked := slices.DeleteFunc(slices.Clone(r.adapters), func(a namedAdapter) bool {
		return len(owners) > 0 && !slices.Contains(owners, a.name) && a.name != r.requested
	})

	// Adapters see a Parquet file as JSONL, and one for JSON might take it by mistake. So a Parquet file without our
	// records goes only to an adapter that claims it as a Repack, as babi does Hugging Face's copy.
	all := slices.DeleteFunc(ask(asked, file, head), func(c claim) bool {
		return file.IsOtherTable && !c.Repack && c.name != r.requested
	})

	// A program may have its own adapter for a copy in JSON that a built-in one reads too. The program's comes first.
	isCopyInJSON := func(c claim) bool { return c.Repack && (c.Layout == adapters.JSON || c.Layout == adapters.JSONL) }
	hasOwnReader := slices.ContainsFunc(all, func(c claim) bool {
		return !isCopyInJSON(c) && c.Certainty != adapters.OnRequest
	})
	return slices.DeleteFunc(all, func(c claim) bool {
		return hasOwnReader && isCopyInJSON(c) && c.name != r.requested
	})
}

// isSettled reports whether more of a file could not change how it is read. Numbered lines of records show their form
// only where they have tabs.
func (r recognizer) isSettled(file *inputFile, head []byte) bool {
	best := file.claims.best()
	if len(best) == 0 {
		best = ask(r.fallbacks, file, head).best()
	}
	if len(best) == 0 || best[0].Certainty > adapters.ByContent {
		return false
	}
	return best[0].Shape != adapters.Records || !startsWithID(head)
}

func startsWithID(head []byte) bool { return len(scan.Sample(head, adapters.Episodes)) > 0 }

// ask returns the claims of some adapters on a file.
func ask(asked []namedAdapter, file *inputFile, head []byte) claims {
	var all claims
	for _, a := range asked {
		if match, ok := a.adapter.Recognize(file.Path, head); ok {
			all = append(all, claim{namedAdapter: a, Match: match})
		}
	}
	slices.SortStableFunc(all, func(a, b claim) int { return cmp.Compare(a.Certainty, b.Certainty) })
	return all
}

func (r recognizer) adaptersThatKnowName(file *inputFile) []string {
	var names []string
	for _, a := range r.adapters {
		match, ok := a.adapter.Recognize(file.Path, nil)
		if ok && match.Certainty == adapters.ByName {
			names = append(names, a.name)
		}
	}
	return names
}

var dataExtension = regexp.MustCompile(`(?i)\.(tar|tgz|gz|zip|zst|bz2|xz|7z|rar|jsonl|parquet)$`)

// hasNameOfData reports whether a file is named as an archive, a table, or a split in a text file would be.
func hasNameOfData(file *inputFile) bool {
	isTextOfSplit := filename.Split(path.Base(file.Path)) != "" && filename.Stem(file.Path) != ""
	return isTextOfSplit || dataExtension.MatchString(file.Name)
}
