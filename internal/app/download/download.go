// Package download fetches a dataset's archives. It tries the mirrors in order, resumes and retries broken
// transfers, and keeps only a file that has the right checksum, where one is known.
package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/unified"
)

// Client downloads into one folder. Progress and Warn must be set.
type Client struct {
	Folder string
	// Mirrors are base URLs to use in place of the public links.
	Mirrors []string
	// Retries is how often a link is tried again after a failure that brought no new bytes.
	Retries int
	// Pause is the wait before the first retry. It doubles with each further one.
	Pause time.Duration
	// Stall is how long a server may send nothing before the transfer counts as failed.
	Stall time.Duration
	// Progress gets the size of the file so far. The total is 0 if the server does not send it.
	Progress func(done, total int64)
	// Warn gets a message for each retry, and for each link that is given up.
	Warn func(message string)
}

// partialSuffix ends the name of a file until it is complete and its checksum is verified.
const partialSuffix = ".part"

// Fetch makes sure that the folder holds the archive, and returns its path.
func (c *Client) Fetch(ctx context.Context, archive adapters.Archive) (string, error) {
	links, err := c.links(archive)
	if err != nil {
		return "", err
	}
	name := filepath.Join(c.Folder, filepath.FromSlash(archive.File))
	present, err := isDownloaded(name, checksumsOf(archive))
	if err != nil {
		return "", err
	}
	if present {
		return name, nil
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return "", err
	}

	partial := name + partialSuffix
	var wrongChecksum error // of the last link that had one
	for _, l := range links {
		err := c.fetchFrom(ctx, l, partial)
		if err == nil {
			return name, os.Rename(partial, name)
		}
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		if fault.IsIO(err) { // another link would meet the same disk
			return "", err
		}

		reason := err.Error()
		if finding := findings.As(err); finding != nil {
			finding.File = l.redacted()
			wrongChecksum = finding
			reason = finding.Message
		}
		c.Warn(l.redacted() + ": " + reason)
	}
	return "", errors.Join(wrongChecksum, fmt.Errorf("no mirror gave %s; --mirror URL names another", archive.File))
}

// isDownloaded reports whether a file exists and has one of the checksums. A file with other content is an error,
// because it is not ours to overwrite.
func isDownloaded(name string, checksums []string) (bool, error) {
	checksum, _, err := hashFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if !slices.Contains(checksums, checksum) && !slices.Contains(checksums, unknownChecksum) {
		return false, fault.Usagef(
			"%s is there already, and has none of the dataset's checksums; move it away, or choose another folder",
			name)
	}
	return true, nil
}

// fetchFrom completes the partial file from one link. If the checksum is then wrong, it removes the file and returns
// a finding.
func (c *Client) fetchFrom(ctx context.Context, l link, partial string) error {
	resumed := sizeOf(partial) > 0
	if err := c.transferWithRetries(ctx, l, partial); err != nil {
		return err
	}
	checksum, head, err := hashFile(partial)
	if err != nil {
		return err
	}
	content, isFailedDownload := input.NotData(head)
	isUnverified := slices.Contains(l.checksums, unknownChecksum)
	if slices.Contains(l.checksums, checksum) || (isUnverified && !isFailedDownload) {
		return nil
	}

	if err := os.Remove(partial); err != nil {
		return err
	}
	if resumed {
		// The first bytes may have come from a mirror that packed the archive differently, so start over.
		return c.fetchFrom(ctx, l, partial)
	}
	if isFailedDownload {
		return unified.Errorf(0, "checksum", "the server sent %s", content)
	}
	wanted := strings.Join(slices.Compact(slices.Clone(l.checksums)), " or ")
	return unified.Errorf(0, "checksum", "the download's SHA-256 is %s, but must be %s", checksum, wanted)
}

// hashFile returns a file's SHA-256, and enough of its first bytes to recognize an error page.
func hashFile(name string) (checksum string, head []byte, err error) {
	const headBytes = 1024
	file, err := os.Open(name)
	if err != nil {
		return "", nil, err
	}
	defer file.Close()

	hash := publish.NewChecksum()
	head, err = io.ReadAll(io.TeeReader(io.LimitReader(file, headBytes), hash))
	if err != nil {
		return "", nil, err
	}
	if _, err := io.Copy(hash, file); err != nil {
		return "", nil, err
	}
	return hash.Hex(), head, nil
}

// sizeOf returns a file's size, or 0 if it cannot be found.
func sizeOf(name string) int64 {
	info, err := os.Stat(name)
	if err != nil {
		return 0
	}
	return info.Size()
}
