package publish

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/human"
)

// maxListedLosses is how many datasets, subsets and splits a warning names.
const maxListedLosses = 10

// warnOfLosses says what the old corpus had and the new one has not. People expect a second build to add to the first.
func (f *Folder) warnOfLosses(m *corpus.Manifest) {
	lost := lostPlaces(f.old.Files, m.Files)
	if len(lost) == 0 {
		return
	}
	list := strings.Join(lost[:min(len(lost), maxListedLosses)], ", ")
	if len(lost) > maxListedLosses {
		list += fmt.Sprintf(" and %s more", human.Number(len(lost)-maxListedLosses))
	}
	f.warn(f.name, "replaced", "the earlier corpus is replaced, and these are gone with it: %s; "+
		"to have them in one corpus, name all sources in one command", list)
}

// lostPlaces returns the datasets, subsets and splits that have records among the old files alone. If a whole dataset
// or subset is lost, it stands for all that was in it.
func lostPlaces(oldFiles, newFiles []corpus.File) []string {
	isKept := map[string]bool{}
	for _, file := range newFiles {
		for _, place := range placesOf(file) {
			isKept[place] = true
		}
	}

	var lost []string
	for _, file := range oldFiles {
		places := placesOf(file)
		if i := slices.IndexFunc(places, func(place string) bool { return !isKept[place] }); i >= 0 {
			lost = append(lost, places[i])
		}
	}
	slices.Sort(lost)
	return slices.Compact(lost)
}

// placesOf returns the dataset, the subset and the split of a shard of records, or nothing for another file.
func placesOf(file corpus.File) []string {
	if file.Kind != corpus.KindRecords {
		return nil
	}
	subset := path.Join(file.Dataset, file.Subset)
	return []string{file.Dataset, subset, path.Join(subset, file.Split)}
}
