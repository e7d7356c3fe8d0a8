package zoo

import (
	"embed"
	"strings"

	"github.com/babizoo/babizoo/adapters"
)

// downloadLists has a file for each dataset. A line that is a URL gives the folder of the files below it. Any other
// line is a file's path in that folder and, if it is known, its SHA-256.
//
//go:embed downloads
var downloadLists embed.FS

// downloads returns the files of a dataset. Each is saved under its path, in a folder of the dataset's name.
func downloads(dataset string) []adapters.Archive {
	list, err := downloadLists.ReadFile("downloads/" + dataset + ".txt")
	if err != nil {
		panic(err) // the lists are compiled in, and a test reads them all
	}

	var archives []adapters.Archive
	var folderURL string
	for line := range strings.Lines(string(list)) {
		name, checksum, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.Contains(name, "://") {
			folderURL = name
			continue
		}
		archives = append(archives, adapters.Archive{
			File:    dataset + "/" + name,
			Mirrors: []adapters.Mirror{{URL: folderURL + name, SHA256: checksum}},
		})
	}
	return archives
}
