package publish

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/layout"
)

// The entries of a work area. Only these are ever deleted from it.
const (
	lockName    = "lock"
	journalName = "journal.json"

	// These serve one run of one job.
	spoolName = "spool" // unpacked and decoded inputs
	newName   = "new"   // a folder for each job, with the staged files that are not a part's

	// These last until an output is published.
	planName     = "plan"
	plannedName  = "planned" // a folder for each plan, which is its spool
	partsName    = "parts"   // the staged files of parts
	receiptsName = "receipts"
)

// workArea says where the unfinished work of an output folder lies. Without --work-dir, both folders are OUT/.babizoo.
type workArea struct {
	// control has the lock, the journal and the plan, which every process must find. It is on the output's disk.
	control string
	// bulk has all that is large.
	bulk string
}

func locateWorkArea(s store.Store, out, workDir string) workArea {
	control := store.Join(out, layout.WorkArea)
	_, realOut := s.Resolve(out)
	_, realControl := s.Resolve(control)

	// The user has linked the work area to a folder with more room. That may hold anything, and be on another disk.
	if isLink := realControl != store.Join(realOut, layout.WorkArea); isLink {
		control += "-control"
		if workDir == "" {
			workDir = realControl
		}
	}
	if workDir == "" {
		return workArea{control: control, bulk: control}
	}

	// Several outputs can share one --work-dir, since each has a folder of its own in it.
	hash := sha256.Sum256([]byte(realOut))
	return workArea{control: control, bulk: store.Join(workDir, fmt.Sprintf("%s-%x", layout.WorkArea, hash[:8]))}
}

func (a workArea) inControl(names ...string) string { return store.Join(a.control, names...) }

func (a workArea) inBulk(names ...string) string { return store.Join(a.bulk, names...) }

// folders returns the one or two folders of the work area.
func (a workArea) folders() []string { return slices.Compact([]string{a.bulk, a.control}) }

// Spool returns the folder for unpacked and decoded inputs, which no later run reuses.
func (f *Folder) Spool() string { return f.area.inBulk(spoolName) }

// TempDir returns a folder for the temporary files of the job that has claimed the folder. It is "", for $TMPDIR, if
// the work area is in a bucket.
func (f *Folder) TempDir() string {
	if store.IsURL(f.Spool()) {
		return ""
	}
	return f.Spool()
}

// Plan returns the file for a saved plan.
func (f *Folder) Plan() string { return f.area.inControl(planName) }

// Planned returns the folder that holds the PlanSpool of every job.
func (f *Folder) Planned() string { return f.area.inBulk(plannedName) }

// PlanSpool returns the spool for a plan that is to be saved. No other job has the same, so an earlier plan stays whole
// until this one takes its place, and a worker of that plan never reads a file of this one.
func (f *Folder) PlanSpool() string { return store.Join(f.Planned(), f.id) }

// SavePlan replaces the saved plan, and deletes the spools of earlier ones.
func (f *Folder) SavePlan(ctx context.Context, plan []byte) error {
	if err := f.lock.Check(ctx); err != nil {
		return err
	}
	f.hasPlan = true // even a write that fails may have arrived
	if err := store.WriteFile(ctx, f.store, f.Plan(), plan); err != nil {
		return err
	}

	spools, _ := f.store.List(ctx, f.Planned()) // what is left behind goes at the commit
	for _, spool := range spools {
		if spool.Name != f.id {
			_ = f.store.DeleteAll(ctx, store.Join(f.Planned(), spool.Name))
		}
	}
	return nil
}

// hasLastingWork reports whether the work area holds a plan or finished parts.
func (f *Folder) hasLastingWork(ctx context.Context) (bool, error) {
	for _, name := range []string{f.Plan(), f.area.inBulk(receiptsName), f.area.inBulk(partsName)} {
		exists, err := store.Exists(ctx, f.store, name)
		if err != nil || exists {
			return exists, err
		}
	}
	return false, nil
}

// Release deletes the work area and unlocks the folder. Unless the job has published its output, it keeps the plan and
// the finished parts if an earlier job had left any, or if the commit has failed. Failures are ignored, since what is
// left behind does no harm.
func (f *Folder) Release(ctx context.Context) {
	keepsWork := !f.published && (f.foundWork || f.finishing)
	f.giveUp(ctx, keepsWork)
}

// Leave is like Release, but always keeps the plan and the finished parts, for another run or process to go on with.
func (f *Folder) Leave(ctx context.Context) {
	const keepsWork = true
	f.giveUp(ctx, keepsWork)
}

func (f *Folder) giveUp(ctx context.Context, keepsWork bool) {
	ctx = context.WithoutCancel(ctx)
	defer f.unlock(ctx)

	// The next Claim needs the staged files to finish a commit.
	hasJournal, err := store.Exists(ctx, f.store, f.area.inControl(journalName))
	if err != nil || hasJournal {
		_ = f.deleteWork(ctx, spoolName)
		return
	}

	_ = f.deleteOneRunWork(ctx)
	if !f.hasPlan {
		_ = f.store.DeleteAll(ctx, f.PlanSpool())
		_ = f.store.DeleteIfEmpty(ctx, f.Planned())
	}
	if !keepsWork {
		// The plan goes first, so that it never refers to what is gone.
		_ = f.deleteWork(ctx, planName)
		_ = f.deleteWork(ctx, plannedName, receiptsName, partsName)
	}
}

func (f *Folder) deleteOneRunWork(ctx context.Context) error {
	return f.deleteWork(ctx, spoolName, newName)
}

// deleteWork deletes the named entries of the work area, and the files that a killed process was in the middle of.
func (f *Folder) deleteWork(ctx context.Context, names ...string) error {
	for _, folder := range f.area.folders() {
		entries, err := f.store.List(ctx, folder)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, entry := range entries {
			if !slices.Contains(names, entry.Name) && !strings.HasPrefix(entry.Name, store.TemporaryPrefix) {
				continue
			}
			if err := f.deleteEntry(ctx, folder, entry); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *Folder) deleteEntry(ctx context.Context, folder string, entry store.Info) error {
	// If the lease has passed to another job, so has the work area.
	if err := f.lock.Check(ctx); err != nil {
		return err
	}
	name := store.Join(folder, entry.Name)
	if entry.Folder {
		return f.store.DeleteAll(ctx, name)
	}
	return f.store.Delete(ctx, name)
}

// unlock also removes the work area if that is empty, and then the output folder if Claim made it and it is empty too.
func (f *Folder) unlock(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	_ = f.lock.Close()
	for _, folder := range f.area.folders() {
		_ = f.store.DeleteIfEmpty(ctx, folder)
	}
	if f.created {
		_ = f.store.DeleteIfEmpty(ctx, f.name)
	}
}
