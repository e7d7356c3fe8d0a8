package dialog

import "strings"

// Candidates is the name of a resource that lists every possible reply. The name may have a folder before it,
// as in "task6/candidates". Lists that hold only distractors, such as Reddit's, have other names.
const Candidates = "candidates"

// checksumDigits is how many hex digits of a checksum go into a resource's name.
const checksumDigits = 8

// WithChecksum returns the name that a resource gets when a corpus has two of one name: the name, a hyphen, and
// the first eight digits of sha256, which is the resource's checksum in lower-case hex.
func WithChecksum(name, sha256 string) string {
	return name + "-" + sha256[:checksumDigits]
}

// WithoutChecksum is the inverse of WithChecksum. A name that has no checksum is returned as it is.
func WithoutChecksum(name string) string {
	hyphen := strings.LastIndexByte(name, '-')
	if hyphen < 0 {
		return name
	}

	digits := name[hyphen+1:]
	if len(digits) != checksumDigits || strings.Trim(digits, "0123456789abcdef") != "" {
		return name
	}
	return name[:hyphen]
}

// CandidateList returns the first of the named resources that lists every possible reply, or "" if none does.
func CandidateList(resources []string) string {
	for _, name := range resources {
		bare := WithoutChecksum(name)
		if bare == Candidates || strings.HasSuffix(bare, "/"+Candidates) {
			return name
		}
	}
	return ""
}
