package publish

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
)

// Checksum is a writer that computes the size and the SHA-256 that a manifest lists for a file.
type Checksum struct {
	// Bytes is the number of bytes written so far.
	Bytes int64
	hash  hash.Hash
}

// NewChecksum returns the Checksum of no bytes.
func NewChecksum() *Checksum { return &Checksum{hash: sha256.New()} }

// Write adds bytes. It never fails.
func (c *Checksum) Write(p []byte) (int, error) {
	c.Bytes += int64(len(p))
	return c.hash.Write(p)
}

// Hex returns the SHA-256 in hexadecimal.
func (c *Checksum) Hex() string { return hex.EncodeToString(c.hash.Sum(nil)) }
