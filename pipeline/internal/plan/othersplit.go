package plan

import (
	"cmp"
	"context"
	"path"

	"github.com/babizoo/babizoo/internal/base/filename"
)

// warnOfOtherSplits reports each file whose records, name and folder disagree about its split. Otherwise test data
// could become train data in silence.
func (p *planner) warnOfOtherSplits(context.Context) error {
	for _, source := range p.where(func(s *draft) bool { return s.HoldsRecords() && !s.IsStored() }) {
		kind := filename.SplitKind(source.Split)
		disagrees := func(split string) bool { return split != "" && filename.SplitKind(split) != kind }
		inPath := source.input.splits()
		byName := cmp.Or(inPath.Name, inPath.Hint)
		byFolder := source.input.folderSplit()

		// --as-split is no cure among other files, since it would overrule the names of them all.
		const advice = "to settle it, give its split in a babizoo.yaml, or build it alone with --as-split"
		switch {
		case source.splitIsStated || source.hasSeveralSplits || kind == "":
		case disagrees(byName):
			p.warn(source.input, "other-split",
				"the file is read as %s, but its name says %s; %s", source.Split, byName, advice)
		case disagrees(byFolder):
			p.warn(source.input, "other-split",
				"the file is read as %s, but its folder says %s; %s", source.Split, byFolder, advice)
		}
	}
	return nil
}

// folderSplit returns the split of the nearest folder that is named after one. The folder that the user has typed on
// the way to the file counts only if it says test: "dev" is where many keep all their work.
func (f *inputFile) folderSplit() string {
	if split := filename.NearestFolderSplit(f.OwnPath); split != "" {
		return split
	}
	if filename.SplitName(path.Base(path.Dir(f.Shown))) == filename.Test {
		return filename.Test
	}
	return ""
}
