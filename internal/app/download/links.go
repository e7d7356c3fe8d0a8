package download

import (
	"net/url"
	"path"
	"slices"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/fault"
)

// link is a URL, with the checksums that its content may have.
type link struct {
	url       string
	checksums []string
}

// redacted returns the URL without its password, for messages.
func (l link) redacted() string {
	parsed, err := url.Parse(l.url)
	if err != nil {
		return l.url
	}
	return parsed.Redacted()
}

// links returns the links to try for an archive, in order.
func (c *Client) links(archive adapters.Archive) ([]link, error) {
	if len(c.Mirrors) == 0 {
		return publicLinks(archive), nil
	}

	// A user's mirror may hold a copy from any of the public ones, under the name that it has there.
	names := fileNamesOf(archive)
	checksums := checksumsOf(archive)
	var links []link
	for _, mirror := range c.Mirrors {
		base, err := url.Parse(mirror)
		if err != nil || !isHTTP(base) {
			return nil, fault.Usagef("--mirror %q is not an http or https URL", mirror)
		}
		for _, name := range names {
			links = append(links, link{url: base.JoinPath(name).String(), checksums: checksums})
		}
	}
	return links, nil
}

func isHTTP(u *url.URL) bool {
	isWebScheme := u.Scheme == "http" || u.Scheme == "https"
	return isWebScheme && u.Host != ""
}

func publicLinks(archive adapters.Archive) []link {
	var links []link
	for _, mirror := range archive.Mirrors {
		links = append(links, link{url: mirror.URL, checksums: []string{mirror.SHA256}})
	}
	return links
}

// unknownChecksum is that of a mirror for which none is known. Any content passes that is not an error page.
const unknownChecksum = ""

// HasChecksum reports whether a download of the archive is verified, whichever mirror gives it.
func HasChecksum(archive adapters.Archive) bool {
	return !slices.Contains(checksumsOf(archive), unknownChecksum)
}

// checksumsOf returns the archive's checksum on each public mirror. They differ where a mirror has repacked it.
func checksumsOf(archive adapters.Archive) []string {
	var checksums []string
	for _, mirror := range archive.Mirrors {
		checksums = append(checksums, mirror.SHA256)
	}
	return checksums
}

// fileNamesOf returns the archive's own name, and then the other names that it has on the public mirrors. A
// file in a folder has no others, since a name such as train.json alone could be any dataset's.
func fileNamesOf(archive adapters.Archive) []string {
	names := []string{archive.File}
	if path.Dir(archive.File) != "." {
		return names
	}
	for _, mirror := range archive.Mirrors {
		parsed, err := url.Parse(mirror.URL)
		if err != nil {
			continue
		}
		name := path.Base(parsed.Path)
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
