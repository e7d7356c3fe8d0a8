package input

import (
	"bytes"
	"regexp"
)

var (
	htmlPage = regexp.MustCompile(`(?i)^\s*(<!--.*?-->\s*)*<(!doctype html|html|head|body)\b`)
	xmlPage  = regexp.MustCompile(`^\s*<(\?xml|Error>)`)
)

// Impostor says what a file is that is no data of ours, whatever its name, or "". failedDownload marks
// what people get in place of the file that they asked for.
func Impostor(head []byte) (what string, failedDownload bool) {
	head = head[:min(len(head), 1024)]
	has := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch {
	case htmlPage.Match(head):
		return "an HTML page, not data: the download failed, or saved a web page about the file; download it again", true
	case xmlPage.Match(head):
		return "an XML document, not data: a server's error message may have been saved in the file's place", true
	case has("version https://git-lfs"):
		return "a Git LFS pointer, not the data: run \"git lfs pull\" in its repository", true
	case has("\xfd7zXZ"), has("7z\xbc\xaf"), has("Rar!"):
		return "an xz, 7z or RAR archive, which babizoo does not read: unpack it first", true
	case has("\xff\xfe\x00\x00"), has("\x00\x00\xfe\xff"):
		return "UTF-32 text; save it as UTF-8", false
	case bytes.Count(head, []byte{0})*32 > len(head):
		return "binary, not text", false
	}
	return "", false
}
