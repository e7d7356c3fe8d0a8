package store

import (
	"path"
	"regexp"
	"strings"
)

// urlStart matches a scheme of two letters or more, so that the Windows path C://data is no URL.
var urlStart = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]+://`)

// IsURL reports whether a name is a URL, and not the path of one of this machine's files.
func IsURL(name string) bool {
	// Contains is only there to spare most names the slower regexp.
	return strings.Contains(name, "://") && urlStart.MatchString(name)
}

// Join is path.Join for a folder that may be a URL. In a URL, ".." never leads out of the bucket.
func Join(folder string, elements ...string) string {
	if !IsURL(folder) {
		return path.Join(append([]string{folder}, elements...)...)
	}
	bucketURL, key := splitURL(folder)
	joined := path.Join(append([]string{"/", key}, elements...)...)
	return strings.TrimSuffix(bucketURL+joined, "/")
}

// splitURL splits s3://bucket/a/b/ into s3://bucket and a/b.
func splitURL(name string) (bucketURL, key string) {
	scheme, rest, _ := strings.Cut(name, "://")
	bucket, key, _ := strings.Cut(rest, "/")
	return scheme + "://" + bucket, strings.TrimRight(key, "/")
}
