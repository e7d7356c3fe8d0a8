package pipeline

import "github.com/babizoo/babizoo/internal/base/store"

// WithStore returns options under which all files go through s.
func WithStore(o Options, s store.Store) Options {
	o.testStore = s
	return o
}
