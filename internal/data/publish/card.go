package publish

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/shape"
)

// onlyConfig is the one that load_dataset opens without being told.
const onlyConfig = "default"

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
		switch {
		case f.Kind == corpus.KindSequences && f.Dataset == "": // of a mixture
			name = onlyConfig
		case f.Kind == corpus.KindSequences:
			name += "-seq"
		case f.Kind != corpus.KindRecords:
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

// feature describes a column. Without them, the library takes a JSONL file's columns from the first
// split, and fails on one that has more.
type feature struct {
	Name string `yaml:"name"`
	Type string `yaml:"dtype,omitempty"`
	List any    `yaml:"list,omitempty"`
}

var typeNames = map[shape.Kind]string{shape.String: "string", shape.Int: "int64"}

func features(row *shape.Node) (all []feature) {
	for _, field := range row.Fields {
		f := feature{Name: field.Name, Type: typeNames[field.Kind]}
		if field.Kind == shape.List {
			if f.List = typeNames[field.Elem.Kind]; field.Elem.Kind == shape.Struct {
				f.List = features(field.Elem)
			}
		}
		all = append(all, f)
	}
	return all
}

// RenderCard returns the card of the folder that the manifest describes. It declares the columns of the given
// row of examples, unless that is nil.
func RenderCard(m *corpus.Manifest, row *shape.Node) ([]byte, error) {
	all, err := configs(m.Files)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	text.WriteString("---\n")
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	header := map[string]any{"configs": all}
	if row != nil {
		var infos []map[string]any
		for _, c := range all {
			infos = append(infos, map[string]any{"config_name": c.Name, "features": features(row)})
		}
		header["dataset_info"] = infos
	}
	if err := encoder.Encode(header); err != nil {
		return nil, err
	}
	if err := encoder.Close(); err != nil {
		return nil, err
	}
	title := "corpus"
	if m.Plan != nil {
		title = "mixture"
	}
	fmt.Fprintf(&text, "---\n\n# A babizoo %s\n\nWritten by babizoo %s in format version %d. "+
		"`manifest.json` lists the inputs, the options and every file's checksum.\n", title, m.ToolVersion, m.FormatVersion)
	if m.Plan != nil {
		text.WriteString("\nThe rows are shuffled and interleaved already.\n\n" +
			"```python\nfrom datasets import load_dataset\n\nrows = load_dataset(\"path/to/this/folder\", split=\"train\")\n```\n")
	} else if len(all) > 0 {
		fmt.Fprintf(&text, "\nA config `<dataset>-<subset>` holds records; one that ends in `-seq` holds training examples.\n\n"+
			"```python\nfrom datasets import load_dataset\n\nrows = load_dataset(\"path/to/this/folder\", %q)\n```\n", all[0].Name)
	}
	text.WriteString("\n## Datasets\n")
	for _, d := range m.Datasets {
		fmt.Fprintf(&text, "\n### %s\n\n%s\n\n- Licence: %s\n", human.Markdown(d.Name), human.Markdown(d.Description), human.Markdown(d.License))
		if d.Citation != "" {
			fmt.Fprintf(&text, "- Cite: %s\n", human.Markdown(d.Citation))
		}
	}
	return text.Bytes(), nil
}
