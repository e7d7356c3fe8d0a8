// Package gcs makes gs:// URLs work in package store. Import it for its side effect.
//
// It is a package of its own because Google's SDK is large. The command imports it, and the library does not: a
// program that uses the library and wants gs:// imports gocloud.dev/blob/gcsblob itself.
package gcs

import (
	_ "gocloud.dev/blob/gcsblob" // registers the scheme
)
