package storetest

import (
	"crypto/rand"
	"os"
	"testing"
)

// Bucket returns a new folder in the bucket that "make test-cluster" provides, and without one skips the test.
func Bucket(t testing.TB) string {
	t.Helper()
	bucket := os.Getenv("BABIZOO_S3")
	if bucket == "" {
		t.Skip("BABIZOO_S3 is not set")
	}
	return bucket + "/" + rand.Text()
}
