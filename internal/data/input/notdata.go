package input

import (
	"bytes"
	"regexp"
)

const (
	// sniffBytes is how much of a head NotData looks at.
	sniffBytes = 1024
	// A file is binary if more than one byte in this many is a NUL.
	bytesPerNUL = 32
)

var (
	htmlPage = regexp.MustCompile(`(?i)^\s*(<!--.*?-->\s*)*<(!doctype html|html|head|body)\b`)
	xmlPage  = regexp.MustCompile(`^\s*<(\?xml|Error>)`)
)

// NotData describes a file whose head shows that it cannot be read as data, whatever its name. For any other file
// it returns "". failedDownload marks the things that people get in place of the file that they asked for.
func NotData(head []byte) (what string, failedDownload bool) {
	head = head[:min(len(head), sniffBytes)]
	startsWith := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }

	switch {
	case htmlPage.Match(head):
		return "an HTML page, not data: the download failed, or saved a web page about the file; " +
			"download it again", true
	case xmlPage.Match(head):
		return "an XML document, not data: a server's error message may have been saved in the file's place", true
	case startsWith("version https://git-lfs"):
		return `a Git LFS pointer, not the data: run "git lfs pull" in its repository`, true
	case startsWith("\xfd7zXZ"), startsWith("Rar!"):
		return "an xz or RAR archive, which babizoo does not read: unpack it first", true
	case startsWith("ARROW1"), startsWith("\xff\xff\xff\xff"):
		return "an Arrow file, which babizoo does not read: save it as Parquet, as with to_parquet", false
	case startsWith(utf32LittleEndianMark), startsWith(utf32BigEndianMark):
		return "UTF-32 text; save it as UTF-8", false
	case bytes.Count(head, []byte{0})*bytesPerNUL > len(head):
		return "binary, not text", false
	}
	return "", false
}
