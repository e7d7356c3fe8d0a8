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
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

// inputFile is a file, and what the adapters made of it.
type inputFile struct {
	*input.File
	claims claims
	// sources are those that were made of the file, and errors those that they have failed with.
	sources []*draft
	errors  []unified.Finding
}

// ownName returns the part of the file's path that belongs to the data, and not to the place where the user keeps
// it. Archives count as folders.
func (f *inputFile) ownName() string { return strings.ReplaceAll(f.Name, ":", "/") }

// namedAdapter is an adapter with its name, which costs a call of Describe.
type namedAdapter struct {
	adapter adapters.Adapter
	name    string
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
		if limit == 0 {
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

	r := recognizer{finder: p.finder, requested: p.options.Dataset}
	for _, adapter := range p.options.Adapters {
		r.adapters = append(r.adapters, namedAdapter{adapter: adapter, name: adapter.Describe().Name})
	}
	unpacked, err := parallel.Map(ctx, p.options.Workers, listed, r.recognizeAll)
	if err != nil {
		return err
	}
	p.files = slices.Concat(unpacked...)
	return nil
}

// recognizer asks the adapters about files.
type recognizer struct {
	finder    *input.Finder
	adapters  []namedAdapter
	requested string // the adapter that --dataset names, if any
}

// recognizeAll returns the files within a listed one. A damaged archive stands for all of its members.
func (r recognizer) recognizeAll(ctx context.Context, listed *input.File) ([]*inputFile, error) {
	var files []*inputFile
	for entry, err := range r.finder.Unpack(ctx, listed) {
		if damage := findings.As(err); damage != nil {
			listed.Fault = damage
			return []*inputFile{{File: listed}}, nil
		}
		if err != nil {
			return nil, err
		}

		file := &inputFile{File: entry.File}
		if file.Readable() {
			r.recognize(file, entry.Head)
		}
		files = append(files, file)
	}
	return files, nil
}

// recognize sets a file's claims. If the file is not to be read, it also sets Ignored or Fault.
func (r recognizer) recognize(file *inputFile, head []byte) {
	owners := r.adaptersThatKnowName(file)

	if what, failedDownload := input.NotData(head); what != "" {
		meantAsData := len(owners) > 0 || (failedDownload && hasNameOfData(file))
		if !meantAsData {
			file.Ignored = what
			return
		}
		// The claims are still taken, by name alone, so that --select can leave the file out.
		file.Fault = file.Errorf("not-data", "this is %s", what)
		file.Fault.Line = 1
		head = nil
	}

	for _, a := range r.adapters {
		// Looking at the content is slow, and needless where another adapter knows the name.
		isAsked := len(owners) == 0 || slices.Contains(owners, a.name) || a.name == r.requested
		if !isAsked {
			continue
		}
		if match, ok := a.adapter.Recognize(file.Path, head); ok {
			file.claims = append(file.claims, claim{namedAdapter: a, Match: match})
		}
	}
	slices.SortStableFunc(file.claims, func(a, b claim) int { return cmp.Compare(a.Certainty, b.Certainty) })

	_, isRequested := file.claims.by(r.requested)
	if len(file.claims.best()) == 0 && !isRequested && file.Fault == nil {
		file.Ignored = whyUnrecognized(head, file.claims)
	}
	file.MaxLineBytes = file.claims.maxLineBytes()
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

// whyUnrecognized explains a file that has no claims but those that are OnRequest.
func whyUnrecognized(head []byte, onRequest claims) string {
	numbered := scan.Sample(head, adapters.Numbered)
	hasTabs := slices.ContainsFunc(numbered, func(line adapters.Line) bool { return len(line.Fields) > 1 })
	switch {
	case len(head) == 0:
		return "empty"
	case len(numbered) > 0 && !hasTabs:
		return "its lines are numbered, but their tabs are missing; were they turned into spaces?"
	case len(onRequest) > 0:
		return "no dataset recognises it for sure; to have it read, pass --dataset with one of " +
			onRequest.adapterNames()
	}
	return "neither its name nor its content is that of a known dataset"
}
