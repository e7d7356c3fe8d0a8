package plan

import (
	"context"
	"crypto/rand"
	"path/filepath"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/publish"
)

// This file saves a plan for other processes, and loads it. planfile.go has the form in which it is stored.

// spoolMarker stands for the folder of the plans' spools in a saved location, since another machine may know the output
// folder by another name. No file's name can hold it.
const spoolMarker = "\x00"

// Save stores a plan that was made with the folder's PlanSpool. It changes the plan's locations to their saved form, so
// the plan is of no further use.
func (p *Plan) Save(ctx context.Context, folder *publish.Folder, workDir string) error {
	p.ID = rand.Text()
	p.WorkDir = portable(filepath.ToSlash(workDir), folder.Planned())
	changeLocations(p.Sources, func(location string) string { return portable(location, folder.Planned()) })

	pieces := []any{p}
	parts := p.Parts()
	used := usedAdapters(p.Sources)
	for _, part := range parts {
		saved := SavedPart{Plan: p.withoutSources(), Part: part.alone(), Parts: len(parts), Adapters: used}
		pieces = append(pieces, saved)
	}
	saved, err := encodePlanFile(p.ID, pieces)
	if err != nil {
		return err
	}
	return folder.SavePlan(ctx, saved)
}

// SavedPart is all that a process needs to know to do one part. Its size does not grow with the plan.
type SavedPart struct {
	// Plan has no sources.
	Plan *Plan
	Part Part
	// Parts is the number of all parts.
	Parts int
	// Adapters are those of all parts, so that a program that lacks one is refused whichever part it is given.
	Adapters []usedAdapter
}

// usedAdapter is an adapter as the plan saw it.
type usedAdapter struct {
	Name          string
	Configuration Configuration
}

// usedAdapters returns each of the sources' adapters once.
func usedAdapters(sources []*Source) []usedAdapter {
	var used []usedAdapter
	isListed := map[string]bool{"": true} // A stored source has no adapter.
	for _, source := range sources {
		if !isListed[source.AdapterName] {
			isListed[source.AdapterName] = true
			used = append(used, usedAdapter{Name: source.AdapterName, Configuration: source.Configuration})
		}
	}
	return used
}

func (p *Plan) withoutSources() *Plan {
	return &Plan{Program: p.Program, Output: p.Output, ID: p.ID, WorkDir: p.WorkDir}
}

// alone returns a copy of the part whose sources say nothing of their other parts.
func (p Part) alone() Part {
	source := *p.Source
	source.Cuts = nil
	source.Shards = nil
	p.Source = &source

	p.Followers = slices.Clone(p.Followers)
	for i, follower := range p.Followers {
		p.Followers[i] = follower.alone()
	}
	return p
}

// Target describes the output of a plan that is saved in the folder out.
func (p *Plan) Target(out string) publish.Target {
	return publish.Target{Name: out, Kind: layout.KindCorpus, WorkDir: p.WorkDir}
}

// CheckIsCurrent makes sure that no other plan has taken this one's place between Load and the claim of its folder.
func (p *Plan) CheckIsCurrent(ctx context.Context, out string) error {
	_, err := p.openOwnFile(ctx, out)
	return err
}

// openOwnFile opens the saved plan, which must still be this one.
func (p *Plan) openOwnFile(ctx context.Context, out string) (*planFile, error) {
	file, err := openPlanFile(ctx, out)
	if err != nil {
		return nil, err
	}
	if file.ID != p.ID {
		return nil, file.replaced()
	}
	return file, nil
}

// portable returns a form of a location that holds in any working directory.
func portable(location, spool string) string {
	if name, inSpool := strings.CutPrefix(location, spool+"/"); inSpool {
		return spoolMarker + name
	}
	if location == "" || store.IsURL(location) {
		return location
	}
	absolute, _ := store.Any().Resolve(location)
	return absolute
}

func changeLocations(sources []*Source, change func(string) string) {
	changeFile := func(file *File) {
		file.Location = change(file.Location)
		file.Text = change(file.Text)
	}
	for _, source := range sources {
		changeFile(&source.File)
		for _, needs := range source.Needs {
			for i := range needs {
				changeFile(&needs[i].File)
			}
		}
	}
}

// Load returns the plan that is saved in the output folder out. available must hold the adapters that it chose.
func Load(ctx context.Context, out string, available []adapters.Adapter) (*Plan, error) {
	file, err := openPlanFile(ctx, out)
	if err != nil {
		return nil, err
	}
	p := new(Plan)
	if err := file.read(ctx, 0, p); err != nil {
		return nil, err
	}
	if err := giveAdapters(p.Sources, usedAdapters(p.Sources), available); err != nil {
		return nil, err
	}
	p.locate(out, p.Sources)
	return p, openCorpora(ctx, p.Sources)
}

// LoadPart is Load for one part, which counts from 0.
func LoadPart(ctx context.Context, out string, number int, available []adapters.Adapter) (*SavedPart, error) {
	file, err := openPlanFile(ctx, out)
	if err != nil {
		return nil, err
	}
	if parts := file.Pieces - 1; number < 0 || number >= parts {
		return nil, fault.Usagef("there is no part %d; the plan has the parts 0 to %d", number, parts-1)
	}
	saved := new(SavedPart)
	if err := file.read(ctx, 1+number, saved); err != nil {
		return nil, err
	}

	var sources []*Source
	for _, each := range saved.Part.Files() {
		sources = append(sources, each.Source)
	}
	if err := giveAdapters(sources, saved.Adapters, available); err != nil {
		return nil, err
	}
	saved.Plan.locate(out, sources)
	return saved, openCorpora(ctx, sources)
}

// LoadAllParts returns the parts of a plan that came from LoadPart. They serve to find receipts, and cannot be done.
func (p *Plan) LoadAllParts(ctx context.Context, out string) ([]Part, error) {
	file, err := p.openOwnFile(ctx, out)
	if err != nil {
		return nil, err
	}
	whole := new(Plan)
	if err := file.read(ctx, 0, whole); err != nil {
		return nil, err
	}
	p.locate(out, whole.Sources)
	if err := openCorpora(ctx, whole.Sources); err != nil {
		return nil, err
	}
	return whole.Parts(), nil
}

// locate gives loaded sources the locations that they have for this process.
func (p *Plan) locate(out string, sources []*Source) {
	spools := publish.Visit(p.Target(out)).Planned() + "/"
	changeLocations(sources, func(location string) string { return strings.Replace(location, spoolMarker, spools, 1) })
}

// giveAdapters gives each source its adapter again. All the used ones must be available, as they were configured.
func giveAdapters(sources []*Source, used []usedAdapter, available []adapters.Adapter) error {
	found := map[string]adapters.Adapter{}
	for _, wanted := range used {
		adapter := FindAdapter(available, wanted.Name)
		if adapter == nil {
			return fault.Usagef("the plan needs the adapter %q, which this program does not have", wanted.Name)
		}
		if wanted.Configuration.differsFrom(configurationOf(adapter)) {
			return fault.Usagef("the adapter %q has another configuration than it had for the plan; "+
				"use one configuration for all steps", wanted.Name)
		}
		found[wanted.Name] = adapter
	}
	for _, source := range sources {
		source.adapter = found[source.AdapterName]
	}
	return nil
}

// openCorpora gives each stored source its corpus again.
func openCorpora(ctx context.Context, sources []*Source) error {
	opened := map[string]*corpus.Corpus{}
	for _, source := range sources {
		if source.AdapterName != "" {
			continue
		}
		location := source.File.Location
		if opened[location] == nil {
			c, err := corpus.Open(ctx, location)
			if err != nil {
				return err
			}
			opened[location] = c
		}
		source.corpus = opened[location]
	}
	return nil
}
