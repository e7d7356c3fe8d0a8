package storetest

import (
	"crypto/rand"
	"os"
	"strings"
	"testing"
)

// S3 returns a new folder in the S3 bucket that "make test-cluster" provides, and without one skips the test.
func S3(t testing.TB) string {
	t.Helper()
	return folderIn(t, "BABIZOO_S3")
}

// GCS is the same for the bucket of its GCS server. The test must import package gcs.
func GCS(t testing.TB) string {
	t.Helper()
	return folderIn(t, "BABIZOO_GCS")
}

func folderIn(t testing.TB, variable string) string {
	t.Helper()
	bucket := os.Getenv(variable)
	if bucket == "" {
		t.Skip(variable + " is not set")
	}
	return bucket + "/" + rand.Text()
}

// Memory returns a folder in a new bucket that is held in memory. The test must import gocloud.dev/blob/memblob.
func Memory() string {
	return "mem://" + strings.ToLower(rand.Text()) + "/folder"
}

// EachBucket runs a test with a new folder in each kind of bucket.
func EachBucket(t *testing.T, test func(t *testing.T, folder string)) {
	t.Run("memory", func(t *testing.T) { test(t, Memory()) })
	t.Run("S3", func(t *testing.T) { test(t, S3(t)) })
	t.Run("GCS", func(t *testing.T) { test(t, GCS(t)) })
}
