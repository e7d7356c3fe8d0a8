package plan

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/data/input"
)

// linker gives each source the resources that its adapter asks for.
type linker struct {
	*planner
	// records and resources are the sources that were found among the inputs.
	records, resources []*draft
	// given has the files that options name, by role.
	given map[string]*inputFile
	// linked marks the sources whose needs have been looked for.
	linked map[*draft]bool
	// served marks the roles for which some source got a resource.
	served map[string]bool
}

// linkResources gives each source its resources, and drops the resources that the corpus has no use for.
func (p *planner) linkResources(ctx context.Context) error {
	l := &linker{
		planner:   p,
		records:   p.where((*draft).HoldsRecords),
		resources: p.where(func(s *draft) bool { return !s.HoldsRecords() }),
		given:     map[string]*inputFile{},
		linked:    map[*draft]bool{},
		served:    map[string]bool{},
	}
	if err := l.findGiven(ctx, RoleEntities, p.options.Entities); err != nil {
		return err
	}
	if err := l.findGiven(ctx, RoleKnowledge, p.options.KnowledgeFile); err != nil {
		return err
	}

	for _, source := range l.records {
		l.link(source)
	}
	needed := maps.Clone(l.linked)
	for _, resource := range l.resources {
		if resource.dropped || needed[resource] {
			continue
		}
		if reason := l.whyUnwanted(resource, needed); reason != "" {
			p.drop(resource, reason)
			if reason != notSelected && reason != anotherDatasets && !resource.input.isRead() {
				p.warn(resource.input, "not-recognized", "the file looks like data, but is not read: %s", reason)
			}
			continue
		}
		l.link(resource)
	}
	return l.checkOptionsHadEffect()
}

// findGiven finds the file that an option names for a role, if it names one.
func (l *linker) findGiven(ctx context.Context, role, name string) error {
	if name == "" {
		return nil
	}
	files, err := l.finder.Find(ctx, name)
	if err != nil {
		return err
	}
	if len(files) != 1 {
		return fault.Usagef("%s must be one file, but holds %d; unpack it, and name the file", name, len(files))
	}

	file := files[0]
	l.given[role] = &inputFile{File: file}
	if !file.Readable() {
		return nil
	}
	head, err := l.finder.Head(ctx, file)
	if err != nil {
		return err
	}
	if what, _ := input.NotData(head.Text); what != "" {
		file.Fault = file.Errorf("not-data", "this is %s", what)
	}
	return nil
}

// link finds the resources of a source, and theirs in turn.
func (l *linker) link(source *draft) {
	if l.linked[source] {
		return
	}
	l.linked[source] = true
	needer, ok := source.adapter.(adapters.Needer)
	if !ok {
		return
	}

	source.needs = map[string][]*draft{}
	for _, need := range needer.Needs(source.Match) {
		found := l.resourcesFor(source, need)
		if len(found) == 0 && need.Missing != "" {
			l.warn(source.input, "missing-resource", "%s", need.Missing)
		}
		for _, resource := range found {
			source.needs[need.Role] = append(source.needs[need.Role], resource)
			l.served[need.Role] = true
			l.link(resource)
		}
	}
}

func (l *linker) resourcesFor(source *draft, need adapters.Need) []*draft {
	if file := l.given[need.Role]; file != nil {
		return []*draft{l.substitute(source, need.Match, file)}
	}
	return l.nearest(source, need.Match.Resource)
}

// nearest returns the resources of the source's dataset whose names fit the pattern, sorted by name. Of several with
// one name, it takes the one that lies nearest to the source.
func (l *linker) nearest(source *draft, pattern string) []*draft {
	byName := map[string]*draft{}
	for _, resource := range l.resources {
		isOfDataset := resource.Dataset == source.Dataset && resource.ownDataset == source.ownDataset
		if resource.dropped || resource.IsStored() || !isOfDataset {
			continue
		}
		if fits, _ := path.Match(pattern, resource.Resource); !fits { // a malformed pattern fits nothing
			continue
		}
		best := byName[resource.Resource]
		if best == nil || isNearer(source.File.Path, resource.File.Path, best.File.Path) {
			byName[resource.Resource] = resource
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *draft) int { return cmp.Compare(a.Resource, b.Resource) })
}

// isNearer reports whether the path a shares more folders with origin than b does, or as many and is shorter. Of two in
// one folder, the nearer is the one whose name starts more like origin's.
func isNearer(origin, a, b string) bool {
	sharedA := sharedFolders(origin, a)
	sharedB := sharedFolders(origin, b)
	if sharedA != sharedB {
		return sharedA > sharedB
	}
	if path.Dir(a) == path.Dir(b) {
		name := path.Base(origin)
		return sharedBytes(name, path.Base(a)) > sharedBytes(name, path.Base(b))
	}
	return strings.Count(a, "/") < strings.Count(b, "/")
}

// sharedBytes counts the bytes that two names start with in common.
func sharedBytes(a, b string) int {
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	return shared
}

// sharedFolders counts the names that two paths start with in common.
func sharedFolders(a, b string) int {
	namesA := strings.Split(a, "/")
	namesB := strings.Split(b, "/")
	shared := 0
	for shared < min(len(namesA), len(namesB)) && namesA[shared] == namesB[shared] {
		shared++
	}
	return shared
}

// substitute makes a file that an option names a resource of the source's dataset, in the place of its own.
func (l *linker) substitute(source *draft, m adapters.Match, file *inputFile) *draft {
	m.Dataset = source.ownDataset
	reader := namedAdapter{adapter: source.adapter, name: source.AdapterName}
	resource := l.newSource(file, claim{namedAdapter: reader, Match: m})
	resource.applyDescriptions(source.input.descriptions, nil)

	for _, other := range l.where(func(s *draft) bool { return s.Target() == resource.Target() }) {
		if other.input == file {
			return other // an earlier call added it
		}
		if !l.linked[other] {
			l.drop(other, "replaced by "+file.Shown)
		}
	}
	l.add(resource)
	return resource
}

// The reasons to drop a resource that need no warning.
const (
	notSelected     = "not selected"
	anotherDatasets = "another dataset's"
)

// whyUnwanted returns the reason to drop a resource that no file of records needs, or "" to keep it.
func (l *linker) whyUnwanted(resource *draft, needed map[*draft]bool) string {
	// Several datasets can claim one file, as the movie datasets do their list of entities.
	claimants := slices.DeleteFunc(slices.Clone(l.resources), func(s *draft) bool { return s.input != resource.input })
	isShared := len(claimants) > 1 && !resource.IsStored()
	neededByAnother := slices.ContainsFunc(claimants, func(s *draft) bool { return needed[s] })
	datasetIsRead := slices.ContainsFunc(l.records, func(s *draft) bool { return s.Dataset == resource.Dataset })
	readsRecords := slices.ContainsFunc(l.records, func(s *draft) bool { return !s.input.isStray })
	hasSelection := len(l.options.Selection.Patterns) > 0 || len(l.options.Selection.Splits) > 0

	switch {
	case isShared && neededByAnother:
		return anotherDatasets
	case datasetIsRead && resource.Subset != "" && !l.selectsSubset(resource):
		return notSelected
	case datasetIsRead:
		return ""
	case hasSelection:
		return notSelected
	case isShared:
		return "a resource of one of " + resource.input.claims.best().adapterNames() +
			", whose questions are not being read; name the file itself, and say which with --dataset"
	case !readsRecords || resource.input.Direct:
		return ""
	}
	return "it is like a resource of " + resource.Dataset +
		", whose records are not being read; name the file itself to have it read"
}

// checkOptionsHadEffect refuses an option about resources that no source had a use for.
func (l *linker) checkOptionsHadEffect() error {
	if l.firstError() != nil { // the faulty file may be the one that the option was for
		return nil
	}
	if l.options.Entities != "" && !l.served[RoleEntities] {
		return fault.Usagef("--entities has no effect: none of the source files has answers that list names")
	}
	knowledge := l.options.Settings.Knowledge
	if knowledge != "" && !l.served[RoleKnowledge] {
		return fault.Usagef("--knowledge %s has no effect: it needs source files of WikiMovies or of Movie Dialog's "+
			"task 1, and that source of knowledge among the inputs or in --knowledge-file", knowledge)
	}
	return nil
}

// finalNeeds returns the source's needs as they stand when planning ends. A role whose files have all been dropped
// keeps an empty entry.
func (d *draft) finalNeeds() map[string][]Need {
	final := map[string][]Need{}
	for role, resources := range d.needs {
		var needs []Need
		for _, resource := range resources {
			if resource.twin != nil {
				resource = resource.twin
			}
			if !resource.dropped {
				needs = append(needs, Need{Name: resource.resourceName, Match: resource.Match, File: resource.File})
			}
		}
		final[role] = needs
	}
	return final
}
