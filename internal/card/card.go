// Package card writes the README.md that lets Hugging Face's load_dataset open an output folder.
package card

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/fault"
	"github.com/babizoo/babizoo/internal/terminal"
)

type config struct {
	Name string `yaml:"config_name"`
	// The library's cache follows the card, not the shards. With their hash in the card, a rebuild
	// does not load the old rows.
	Description string  `yaml:"description"`
	Splits      []split `yaml:"data_files"`

	first  corpus.File
	hashes []byte
}

type split struct {
	Name  string   `yaml:"split"`
	Paths []string `yaml:"path"`
}

// configs returns a config for each subset's records, and one for its sequences. The files are sorted.
func configs(files []corpus.File) ([]*config, error) {
	var all []*config
	byName := map[string]*config{}
	for _, f := range files {
		name := f.Dataset + "-" + f.Subset
		if f.Kind == corpus.KindSequences {
			name += "-seq"
		} else if f.Kind != corpus.KindRecords {
			continue
		}
		c := byName[name]
		if c == nil {
			c = &config{Name: name, first: f}
			all, byName[name] = append(all, c), c
		} else if c.first.Subset != f.Subset {
			return nil, fault.Usagef("the subsets %q and %q would both be the config %q of the card; rename one", c.first.Subset, f.Subset, name)
		}
		i := slices.IndexFunc(c.Splits, func(s split) bool { return s.Name == f.Split })
		if i < 0 {
			i, c.Splits = len(c.Splits), append(c.Splits, split{Name: f.Split})
		}
		c.Splits[i].Paths, c.hashes = append(c.Splits[i].Paths, f.Path), append(c.hashes, f.SHA256...)
	}
	for _, c := range all {
		c.Description = fmt.Sprintf("%s, sha256 %x", c.first.Kind, sha256.Sum256(c.hashes))
	}
	return all, nil
}

// Render returns the card of the folder that the manifest describes.
func Render(m *corpus.Manifest) ([]byte, error) {
	all, err := configs(m.Files)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	text.WriteString("---\n")
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(map[string]any{"configs": all}); err != nil {
		return nil, err
	}
	if err := encoder.Close(); err != nil {
		return nil, err
	}
	fmt.Fprintf(&text, "---\n\n# A babizoo corpus\n\nWritten by babizoo %s in format version %d. "+
		"`manifest.json` lists the inputs, the options and every file's checksum.\n", m.ToolVersion, m.FormatVersion)
	if len(all) > 0 {
		fmt.Fprintf(&text, "\nA config `<dataset>-<subset>` holds records; one that ends in `-seq` holds prompts and completions.\n\n"+
			"```python\nfrom datasets import load_dataset\n\nrows = load_dataset(\"path/to/this/folder\", %q)\n```\n", all[0].Name)
	}
	text.WriteString("\n## Datasets\n")
	for _, d := range m.Datasets {
		fmt.Fprintf(&text, "\n### %s\n\n%s\n\n- Licence: %s\n", terminal.Markdown(d.Name), terminal.Markdown(d.Description), terminal.Markdown(d.License))
		if d.Citation != "" {
			fmt.Fprintf(&text, "- Cite: %s\n", terminal.Markdown(d.Citation))
		}
	}
	return text.Bytes(), nil
}
