package mixture_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/mixture"
)

func TestRowsThatDoNotFitInTheCacheAreMadeAgain(t *testing.T) {
	const smallParts = 100
	p := newProject(t, smallParts)
	recipes := map[string]string{
		"several epochs":     "size: 90\n" + threeSources,
		"a validation split": "validation: 3\ndedup: true\n" + threeSources,
		"a token budget":     "max_tokens: 30\n" + threeSources,
	}
	for name, recipe := range recipes {
		t.Run(name, func(t *testing.T) {
			want := p.mix(t, recipe, mixture.Options{}).files(t)
			for _, limit := range []int64{1, 1000} {
				got := p.mix(t, recipe, mixture.Options{}.WithCacheBytes(limit)).files(t)
				if diff := cmp.Diff(want, got); diff != "" {
					t.Errorf("the files with a cache of %d bytes (-want +got):\n%s", limit, diff)
				}
			}
		})
	}
}
