// Package gcs makes gs:// URLs work in pipeline, corpus and mixture. Import it for that effect:
//
//	import _ "github.com/babizoo/babizoo/gcs"
//
// It is a package of its own because Google's SDK is large. Package cli imports it.
package gcs

import (
	_ "github.com/babizoo/babizoo/internal/base/store/gcs" // registers itself
)
