package pipeline

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/internal/data/scan"
)

const (
	roleEntities  = "entities"
	roleKnowledge = "knowledge"
)

// linker gives each source the resources that its adapter asks for.
type linker struct {
	*job
	plan      *plan
	resources []*source              // those found among the inputs
	given     map[string]*input.File // the files that options name, by role
	linked    map[*source]bool
	served    map[string]bool // the roles that some source got a resource for
}

// link also decides which resources the corpus holds.
func (j *job) link(ctx context.Context, p *plan, finder *input.Finder) error {
	l := linker{job: j, plan: p, given: map[string]*input.File{}, linked: map[*source]bool{}, served: map[string]bool{}}
	l.resources = p.where(func(s *source) bool { return !s.holdsRecords() })
	for _, option := range [][2]string{{roleEntities, j.Entities}, {roleKnowledge, j.KnowledgeFile}} {
		if role, name := option[0], option[1]; name != "" {
			file, err := findOne(ctx, finder, name)
			if err != nil {
				return err
			}
			l.given[role] = file
		}
	}
	records := p.where((*source).holdsRecords)
	for _, s := range records {
		l.link(s)
	}
	needed := maps.Clone(l.linked)
	for _, s := range l.resources {
		if s.dropped || needed[s] {
			continue
		}
		if reason := l.whyUnwanted(s, records, needed); reason != "" {
			p.drop(s, reason)
		} else {
			l.link(s)
		}
	}
	switch {
	case p.firstError() != nil:
	case j.Entities != "" && !l.served[roleEntities]:
		return fault.Usagef("--entities has no effect: none of the source files has answers that list names")
	case j.Knowledge != "" && !l.served[roleKnowledge]:
		return fault.Usagef("--knowledge %s has no effect: it needs source files of WikiMovies or of Movie Dialog's task 1, "+
			"and that source of knowledge among the inputs or in --knowledge-file", j.Knowledge)
	}
	return nil
}

func findOne(ctx context.Context, finder *input.Finder, name string) (*input.File, error) {
	files, err := finder.Find(ctx, []string{filepath.ToSlash(name)}, func(f *input.File, head []byte) bool {
		if what, _ := input.Impostor(head); what != "" {
			f.Fault = f.Errorf("not-data", "this is %s", what)
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(f *input.File) bool { return f.Ignored != "" || f.Corpus != nil })
	if len(files) != 1 {
		return nil, fault.Usagef("%s must be one file, but holds %d; unpack it, and name the file", name, len(files))
	}
	return files[0], nil
}

func (l *linker) link(s *source) {
	needer, ok := s.adapter.(adapters.Needer)
	wasLinked := l.linked[s]
	if l.linked[s] = true; wasLinked || !ok {
		return
	}
	s.needs = map[string][]*source{}
	for _, need := range needer.Needs(s.Match) {
		found := l.nearest(s, need.Match.Resource)
		if file := l.given[need.Role]; file != nil {
			found = []*source{l.standIn(s, need.Match, file)}
		}
		if found == nil && need.Missing != "" {
			l.plan.warn(s.file, "missing-resource", "%s", need.Missing)
		}
		for _, resource := range found {
			s.needs[need.Role], l.served[need.Role] = append(s.needs[need.Role], resource), true
			l.link(resource)
		}
	}
}

// nearest returns, for each name that fits the pattern, the dataset's resource whose path has the most
// in common with the source's.
func (l *linker) nearest(s *source, pattern string) []*source {
	own := strings.Split(s.file.Path, "/")
	closer := func(a, b *source) bool {
		measure := func(resource *source) (shared, rest int) {
			steps := strings.Split(resource.file.Path, "/")
			for shared < min(len(own), len(steps)) && own[shared] == steps[shared] {
				shared++
			}
			return shared, len(steps) - shared
		}
		sharedA, restA := measure(a)
		sharedB, restB := measure(b)
		return cmp.Or(sharedA-sharedB, restB-restA) > 0
	}
	byName := map[string]*source{}
	for _, resource := range l.resources {
		fits, _ := path.Match(pattern, resource.Resource) // a malformed pattern fits nothing
		if !fits || resource.dropped || resource.Dataset != s.Dataset || resource.file.Corpus != nil {
			continue
		}
		if best := byName[resource.Resource]; best == nil || closer(resource, best) {
			byName[resource.Resource] = resource
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *source) int { return cmp.Compare(a.Resource, b.Resource) })
}

// standIn makes a file that an option names one of the dataset's resources, in place of its own.
func (l *linker) standIn(s *source, m adapters.Match, file *input.File) *source {
	m.Dataset = s.Dataset
	resource := l.newSource(file, claim{s.adapter, s.adapter.Describe().Name, m})
	for _, other := range l.plan.where(func(other *source) bool { return other.target() == resource.target() }) {
		if other.file == file {
			return other
		}
		if !l.linked[other] {
			l.plan.drop(other, "replaced by "+file.Shown)
		}
	}
	l.plan.sources = append(l.plan.sources, resource)
	return resource
}

// whyUnwanted decides on a resource that no file needs. It returns "" to keep it.
func (l *linker) whyUnwanted(s *source, records []*source, needed map[*source]bool) string {
	claimants := slices.DeleteFunc(slices.Clone(l.resources), func(other *source) bool { return other.file != s.file })
	shared := len(claimants) > 1 && s.file.Corpus == nil
	inDataset := func(other *source) bool { return other.Dataset == s.Dataset }
	switch {
	case !l.writesRecords && !l.validating:
		return "a resource"
	case shared && slices.ContainsFunc(claimants, func(other *source) bool { return needed[other] }):
		return "another dataset's"
	case slices.ContainsFunc(records, inDataset):
		if s.Subset != "" && !(selection.Filter{Patterns: l.Selection.Patterns}).Takes(s.key()) {
			return "not selected"
		}
		return ""
	case shared:
		return "a resource of one of " + claimsOn(s.file).best().names() + ", whose questions are not being read; --dataset says which"
	case len(l.Selection.Patterns)+len(l.Selection.Splits) > 0:
		return "not selected"
	case records == nil || s.file.Direct:
		return ""
	}
	return "named like a resource of " + s.Dataset + ", whose records are not being read; name the file itself to have it read"
}

// openNeeds returns a source's resources as its adapter sees them.
func (j *job) openNeeds(ctx context.Context, s *source) adapters.Resources {
	resources := adapters.Resources{}
	for role, needed := range s.needs {
		for _, resource := range needed {
			if resource = cmp.Or(resource.twin, resource); resource.dropped {
				continue
			}
			blocks := func(yield func(adapters.Block, error) bool) {
				if err := j.readBlocks(ctx, resource, yield); err != nil {
					yield(adapters.Block{}, err)
				}
			}
			resources[role] = append(resources[role], adapters.Resource{Name: resource.name, Blocks: blocks})
		}
	}
	return resources
}

func (j *job) readBlocks(ctx context.Context, s *source, yield func(adapters.Block, error) bool) error {
	in, err := j.store.Open(ctx, s.text)
	if err != nil {
		return err
	}
	defer in.Close()
	blocks := scan.New(in, s.Match, scan.Position{Line: 1})
	for blocks.Scan() {
		if b, err := blocks.Block(); err == nil && !yield(b, nil) {
			return nil
		}
	}
	return blocks.Err()
}

// uses names the resources that go with the part's records.
func (p part) uses() []string {
	names := slices.Clone(p.stored.Uses)
	for _, needed := range p.needs {
		for _, resource := range needed {
			if resource = cmp.Or(resource.twin, resource); !resource.dropped {
				names = append(names, resource.Resource)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
