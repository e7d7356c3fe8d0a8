package pipeline

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

// claim is one adapter's reading of a file.
type claim struct {
	adapter adapters.Adapter
	name    string // the adapter's
	adapters.Match
}

// claims are those on one file, the most certain first.
type claims []claim

func claimsOn(f *input.File) claims { c, _ := f.Verdict.(claims); return c }

// best returns the claims that tie for the first place. One on request is never among them.
func (all claims) best() claims {
	end := 0
	for end < len(all) && all[end].Certainty == all[0].Certainty && all[end].Certainty != adapters.OnRequest {
		end++
	}
	return all[:end]
}

func (all claims) by(adapter string) claims {
	return slices.DeleteFunc(slices.Clone(all), func(c claim) bool { return c.name != adapter })
}

func (all claims) names() string {
	var names []string
	for _, c := range all {
		names = append(names, c.name)
	}
	return strings.Join(names, ", ")
}

// ownName is the part of a file's name that is the data's own, with archives as folders.
func ownName(f *input.File) string { return strings.ReplaceAll(f.Name, ":", "/") }

var dataExtension = regexp.MustCompile(`(?i)\.(tar|tgz|gz|zip|zst|bz2|xz|7z|rar|jsonl|parquet)$`)

var (
	tableExtension = regexp.MustCompile(`(?i)\.(txt|tsv|csv|jsonl?|ndjson|parquet)(\.(gz|zst|bz2))?$`)
	paperwork      = regexp.MustCompile(`(?i)^(\.|readme|licen[cs]e|copying|notice|citation|changelog|requirements|manifest|dataset_info|book_split|stats\b|stats_)|schema`)
)

// looksLikeData tells the ignored files that someone may have meant to have read.
func looksLikeData(f *input.File) bool {
	name := path.Base(ownName(f))
	return !paperwork.MatchString(name) && !strings.Contains(f.Name, "__MACOSX") && (tableExtension.MatchString(name) || len(claimsOn(f)) > 0 && f.Direct)
}

// judge asks the adapters about each file: first by its name alone, which is cheap and mostly enough.
func (j *job) judge() input.Judge {
	names := make([]string, len(j.Adapters))
	for i, adapter := range j.Adapters {
		names[i] = adapter.Describe().Name
	}
	return func(f *input.File, head []byte) bool {
		named := make([]bool, len(j.Adapters))
		for i, adapter := range j.Adapters {
			m, ok := adapter.Recognize(f.Path, nil)
			named[i] = ok && m.Certainty == adapters.ByName
		}
		hasName := slices.Contains(named, true)
		meantAsData := filename.Split(path.Base(f.Path)) != "" && filename.Stem(f.Path) != "" || dataExtension.MatchString(f.Name)
		if what, failedDownload := input.Impostor(head); what != "" {
			if !hasName && (!failedDownload || !meantAsData) {
				f.Ignored = what
				return false
			}
			f.Fault = f.Errorf("not-data", "this is %s", what)
			f.Fault.Line, head = 1, nil
		}
		var all claims
		for i, adapter := range j.Adapters {
			if named[i] || !hasName || names[i] == j.Dataset {
				if m, ok := adapter.Recognize(f.Path, head); ok {
					all = append(all, claim{adapter, names[i], m})
				}
			}
		}
		slices.SortStableFunc(all, func(a, b claim) int { return cmp.Compare(a.Certainty, b.Certainty) })
		if len(all.best()) == 0 && len(all.by(j.Dataset)) == 0 && f.Fault == nil {
			f.Ignored = whyUnrecognized(head, all)
		}
		f.Verdict = all
		return f.Ignored == "" && f.Fault == nil
	}
}

func whyUnrecognized(head []byte, onRequest claims) string {
	lines := scan.Sample(head, adapters.Numbered)
	switch {
	case len(head) == 0:
		return "empty"
	case len(lines) > 0 && !slices.ContainsFunc(lines, func(line adapters.Line) bool { return len(line.Fields) > 1 }):
		return "its lines are numbered, but their tabs are missing; were they turned into spaces?"
	case len(onRequest) > 0:
		return "no dataset recognises it for sure; to have it read, pass --dataset with one of " + onRequest.names()
	}
	return "neither its name nor its content is that of a known dataset"
}

// chooseDataset applies --dataset: to the files that no adapter knows by name, or, if there are none
// and the dataset has no files of its own either, to all that its adapter can read.
func (j *job) chooseDataset(files []*input.File) error {
	var open, named []*input.File
	hasOwn := false
	for _, f := range files {
		best, own := claimsOn(f).best(), claimsOn(f).by(j.Dataset)
		switch {
		case len(own) == 0:
		case !f.Direct && len(best) > 0 && best[0].Shape != adapters.Records: // a resource goes with whoever needs it
		case len(best) == 0 && !f.Direct && j.Split == "" && filename.Split(ownName(f)) == "":
			f.Ignored = "its name tells no split; name the file itself, or pass --as-split, to have it read"
		case own[0].Certainty == adapters.ByName && len(best) == 1:
			hasOwn = true
		case len(best) > 0 && best[0].Certainty == adapters.ByName && len(best.by(j.Dataset)) == 0:
			named = append(named, f)
		default:
			open = append(open, f)
		}
	}
	if open == nil && !hasOwn {
		if open = named; open == nil {
			return unified.Errorf(0, "no-input", "none of the files can be read as %s%s", j.Dataset, listIgnored(ignoredOf(files)))
		}
	} else if open == nil && named != nil {
		return fault.Usagef("--dataset is for files whose names say too little, and these all have known names; "+
			"to read only one dataset, use --select %s", j.Dataset)
	}
	for _, f := range open {
		own := claimsOn(f).by(j.Dataset)
		own[0].Certainty = min(own[0].Certainty, adapters.Possible)
		f.Verdict = own
	}
	return nil
}

// identify turns the files into sources, with their dataset.
func (j *job) identify(p *plan, files []*input.File) error {
	if j.Dataset != "" {
		if err := j.chooseDataset(files); err != nil {
			return err
		}
	}
	for _, f := range files {
		switch best := claimsOn(f).best(); {
		case f.Corpus != nil:
			if err := p.addCorpus(f); err != nil {
				return err
			}
		case f.Ignored != "":
			p.ignore(f, f.Ignored)
			if looksLikeData(f) {
				p.warn(f, "not-recognized", "the file looks like data, but is not read: %s", f.Ignored)
			}
		case len(best) == 0:
			p.findings = append(p.findings, *f.Fault)
		case len(best) > 1 && slices.ContainsFunc(best, func(c claim) bool { return c.Shape == adapters.Records }):
			p.findings = append(p.findings, *f.Errorf("ambiguous-format",
				"the file could be of any of these datasets: %s; say which with --dataset", best.names()))
		default: // several datasets can claim one resource; link gives it to those that need it
			for _, c := range best {
				p.sources = append(p.sources, j.newSource(f, c))
			}
		}
	}
	return nil
}

func (j *job) newSource(f *input.File, c claim) *source {
	c.Dataset, c.Format = cmp.Or(c.Dataset, c.name), cmp.Or(c.Format, c.name)
	c.Settings = adapters.Settings{Task: j.Task, Knowledge: j.Knowledge, KnowledgeLimit: j.KnowledgeLimit, Validating: j.validating}
	return &source{file: f, adapter: c.adapter, Match: c.Match, name: c.Resource}
}

// label settles each source's subset and split, from the flags and the file's name.
func (j *job) label(p *plan) error {
	texts := p.where(func(s *source) bool { return s.holdsRecords() && s.file.Corpus == nil })
	if texts == nil && len(p.sources) > 0 && j.Subset+j.Split != "" {
		return fault.Usagef("--subset and --as-split apply to source files of records, and there are none among the inputs")
	}
	for _, s := range texts {
		s.Split = cmp.Or(s.Split, filename.Split(ownName(s.file)))
	}
	apply := func(value string, isOpen func(*source) bool, field func(*source) *string) {
		overrule := !slices.ContainsFunc(texts, isOpen)
		for _, s := range texts {
			if value != "" && (overrule || isOpen(s)) {
				*field(s) = value
			}
		}
	}
	apply(j.Subset, func(s *source) bool { return s.Subset == "" || s.Certainty != adapters.ByName }, func(s *source) *string { return &s.Subset })
	apply(j.Split, func(s *source) bool { return s.Split == "" }, func(s *source) *string { return &s.Split })
	for _, s := range texts {
		s.Subset = cmp.Or(s.Subset, filename.Subset(s.file.Path, s.isJSON()))
		if j.validating { // a file is valid or not whatever its split
			s.Split = cmp.Or(s.Split, "unknown")
		}
	}
	for _, s := range p.sources {
		err := checkNames(s.Dataset, s.Subset, s.Split)
		for step := range strings.SplitSeq(s.Resource, "/") {
			err = cmp.Or(err, checkNames("", step, ""))
		}
		if err != nil {
			p.fail(s, s.file.Errorf("name", "%v", err))
		}
	}
	return nil
}
