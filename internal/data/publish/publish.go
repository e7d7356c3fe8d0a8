// Package publish replaces the content of an output folder. A folder with a manifest is always complete, and no file
// is deleted or overwritten unless babizoo wrote it and nobody has changed it.
//
// A job calls Claim, writes its files with Begin, BeginTable or Stage, and calls Finish. Until then the new files
// lie in the folder's work area, and the earlier output is untouched. Release or Leave gives the folder up.
package publish

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/unified"
)

// Target is the output that a job wants to write.
type Target struct {
	// Name is the output folder.
	Name string
	// Kind is that of the manifest.
	Kind string
	// Inputs are the files and folders that the job reads.
	Inputs []string
	// WorkDir, if set, is the folder that takes the bulk of the work area.
	WorkDir string
}

// Folder is an output folder that is being written.
type Folder struct {
	*state
	// part is set in the result of ForPart.
	part string
}

// state is what a Folder shares with those that its ForPart returns.
type state struct {
	store store.Store
	name  string
	area  workArea
	// id keeps this job's files apart from those of any other, which may be running still if it has lost its lease.
	id string
	// staged maps the path of each file that is ready for the commit to where it lies.
	staged sync.Map
	// readings maps the names of files to the Readings that are trusted.
	readings sync.Map

	lock store.Lock
	// created says that the folder did not exist before Claim.
	created bool
	// old is the manifest of the output that is being replaced. It is empty if there is none.
	old corpus.Manifest
	// foundWork says that an earlier job had left work behind.
	foundWork bool
	// hasPlan says that this job has saved a plan.
	hasPlan bool
	// finishing says that Finish has been called, and published that it has succeeded.
	finishing, published bool
	warnings             []unified.Finding
}

// Visit returns a folder without locking it, so that several processes can stage files in it at once. Another
// process claims the folder and commits them.
func Visit(t Target) *Folder {
	s := &state{store: store.Any(), name: filepath.ToSlash(t.Name), id: rand.Text()}
	s.area = locateWorkArea(s.store, s.name, filepath.ToSlash(t.WorkDir))
	return &Folder{state: s}
}

// Claim locks the folder, and finishes a commit that was interrupted there. It refuses a folder that holds one of the
// inputs, or anything but an earlier output of the same kind.
func Claim(ctx context.Context, t Target) (*Folder, error) {
	if t.Name == "" {
		return nil, fault.Usagef("name the output folder, with -o")
	}
	f := Visit(t)
	if err := f.checkIsApartFrom(t); err != nil {
		return nil, err
	}
	if err := f.inspectBeforeLocking(ctx, t.Kind); err != nil {
		return nil, err
	}
	if err := f.takeLock(ctx); err != nil {
		return nil, err
	}
	if err := f.takeOver(ctx, t.Kind); err != nil {
		f.unlock(ctx)
		return nil, err
	}
	return f, nil
}

func (f *Folder) checkIsApartFrom(t Target) error {
	for _, input := range t.Inputs {
		if f.contains(input) {
			return fault.Usagef("the output folder %s is, or holds, the input %s; choose another", f.name, input)
		}
	}
	if t.WorkDir != "" && f.contains(t.WorkDir) {
		return fault.Usagef("--work-dir %s lies in the output folder; name a folder outside it", t.WorkDir)
	}
	return nil
}

// contains reports whether a name leads to the folder, or into it.
func (f *Folder) contains(name string) bool {
	_, folder := f.store.Resolve(f.name)
	_, target := f.store.Resolve(name)
	return strings.HasPrefix(target+"/", strings.TrimSuffix(folder, "/")+"/")
}

// inspectBeforeLocking refuses a folder of the user's before a lock file is made in it. A folder with a work area
// passes: it may be in the middle of a commit, and so can be inspected only under the lock.
func (f *Folder) inspectBeforeLocking(ctx context.Context, kind string) error {
	hasWorkArea, err := store.Exists(ctx, f.store, f.area.control)
	if err != nil || hasWorkArea {
		return err
	}
	inspectErr := f.inspect(ctx, kind)
	if !errors.Is(inspectErr, fault.ErrUsage) {
		return inspectErr
	}

	// Another job may have begun in the meantime, and what was seen be the middle of its commit.
	hasWorkArea, err = store.Exists(ctx, f.store, f.area.control)
	if err != nil || hasWorkArea {
		return err
	}
	return f.inspect(ctx, kind)
}

func (f *Folder) takeLock(ctx context.Context) error {
	lock, err := f.store.Lock(ctx, f.area.inControl(lockName))
	if errors.Is(err, store.ErrLocked) {
		return fault.Usagef("another babizoo is writing to %s%s", f.name, lockAdvice(f.name))
	}
	if err != nil {
		return err
	}

	f.lock = lock
	if weakness := lock.Weakness(); weakness != "" {
		f.warn(f.name, "no-lock", "%s, so a second job may not be kept out; run one at a time", weakness)
	}
	return nil
}

func lockAdvice(name string) string {
	if store.IsURL(name) {
		return "; if that one was killed, its lease runs out within a minute"
	}
	return ""
}

// takeOver deals with what earlier jobs have left in a folder that has just been locked.
func (f *Folder) takeOver(ctx context.Context, kind string) error {
	wasAbandoned, err := f.resumeCommit(ctx)
	if err != nil {
		return err
	}
	// After that, the user's files may be all that is left. They do not show that the folder was ours.
	if !wasAbandoned {
		if err := f.inspect(ctx, kind); err != nil {
			return err
		}
	}
	if err := f.checkPlanSurvives(ctx, kind); err != nil {
		return err
	}
	if err := f.deleteOneRunWork(ctx); err != nil {
		return err
	}
	f.foundWork, err = f.hasLastingWork(ctx)
	return err
}

// inspect checks that the folder is missing, is empty, or holds an output of the given kind. It sets created and old.
func (f *Folder) inspect(ctx context.Context, kind string) error {
	f.old = corpus.Manifest{}
	info, err := f.store.Stat(ctx, f.name)
	if errors.Is(err, fs.ErrNotExist) {
		f.created = true
		return nil
	}
	if err != nil {
		return err
	}
	if !info.Folder {
		return fault.Usagef("the output %s is a file, not a folder", f.name)
	}

	entries, err := f.store.List(ctx, f.name)
	if err != nil {
		return err
	}
	hasContent := slices.ContainsFunc(entries, func(entry store.Info) bool { return !layout.IsWork(entry.Name) })
	if !hasContent {
		return nil
	}
	if !hasEntry(entries, layout.Manifest) {
		return fault.Usagef("the output folder %s is not empty, and is not an output of babizoo; choose another",
			f.name)
	}
	return f.readOldManifest(ctx, kind)
}

func (f *Folder) readOldManifest(ctx context.Context, kind string) error {
	old, err := corpus.Open(ctx, f.name)
	if finding := findings.As(err); finding != nil {
		return fault.Usagef("the output folder %s cannot be replaced: %s: %s", f.name, layout.Manifest, finding.Message)
	}
	if err != nil {
		return err
	}
	if old.Manifest.Kind != kind {
		return fault.Usagef("the output folder %s holds an output of the kind %q, "+
			"which one of the kind %q does not replace; choose another", f.name, old.Manifest.Kind, kind)
	}
	f.old = old.Manifest
	return nil
}

// checkPlanSurvives refuses to put anything but a corpus in the place of one that a cluster is building.
func (f *Folder) checkPlanSurvives(ctx context.Context, kind string) error {
	if kind == layout.KindCorpus {
		return nil
	}
	hasPlan, err := store.Exists(ctx, f.store, f.Plan())
	if err != nil || !hasPlan {
		return err
	}
	return fault.Usagef("the output folder %s holds the plan of an unfinished build; choose another", f.name)
}

// publishedName returns where a file of the output lies after the commit.
func (f *Folder) publishedName(path string) string { return store.Join(f.name, path) }

// Warnings returns what the user should know about the folder, and about what was replaced in it.
func (f *Folder) Warnings() []unified.Finding { return f.warnings }

func (f *Folder) warn(file, rule, format string, args ...any) {
	finding := findings.InFile(file, rule, format, args...)
	finding.Severity = unified.Warning
	f.warnings = append(f.warnings, *finding)
}
