package main

import (
	"flag"
	"fmt"
	"go/types"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/tools/go/packages"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/app/command"
	"github.com/babizoo/babizoo/internal/app/report"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
)

var update = flag.Bool("update", false, "add what is new to testdata/promised.list")

const module = "github.com/babizoo/babizoo/"

// Nothing that a release has promised may go. What is new has to be promised on purpose.
func TestPromisedNames(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles every package")
	}
	const list = "testdata/promised.list"
	text, err := os.ReadFile(list)
	ct.Must(t, err)
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	present := slices.Concat(exportedAPI(t), commandLine())
	for _, name := range promised {
		if !slices.Contains(present, name) {
			t.Errorf("promised, and gone or changed: %s", name)
		}
	}
	for _, name := range present {
		if !slices.Contains(promised, name) && !*update {
			t.Errorf("new; if users need it, promise it with -update: %s", name)
		}
	}
	if *update {
		all := slices.Compact(slices.Sorted(slices.Values(append(promised, present...))))
		ct.Must(t, os.WriteFile(list, []byte(strings.Join(all, "\n")+"\n"), 0o666))
	}
}

func commandLine() (names []string) {
	for all := []*cobra.Command{command.Tree()}; len(all) > 0; {
		cmd := all[0]
		all = append(all[1:], cmd.Commands()...)
		names = append(names, cmd.CommandPath())
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			name := cmd.CommandPath() + " --" + f.Name
			if names = append(names, name); f.Shorthand != "" {
				names = append(names, name+" as -"+f.Shorthand)
			}
			if complete, ok := cmd.GetFlagCompletionFunc(f.Name); ok {
				words, _ := complete(cmd, nil, "")
				for _, word := range words {
					names = append(names, name+" "+word)
				}
			}
		})
	}
	for _, rule := range report.Rules() {
		names = append(names, "babizoo validate --ignore "+rule)
	}
	return names
}

// exportedAPI lists the public packages' names with their types. A field's JSON name is its column.
func exportedAPI(t *testing.T) (names []string) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes, Context: t.Context()}, module+"...")
	ct.Must(t, err)
	parameterName := regexp.MustCompile(`([(]|, )\w+ `)
	describe := func(typ types.Type) string {
		return parameterName.ReplaceAllString(types.TypeString(typ, (*types.Package).Name), "$1")
	}
	for _, p := range loaded {
		if p.Name == "main" || strings.Contains(p.PkgPath, "/internal/") {
			continue
		}
		for _, name := range p.Types.Scope().Names() {
			object := p.Types.Scope().Lookup(name)
			name = strings.TrimPrefix(p.PkgPath, module) + "." + name
			if constant, ok := object.(*types.Const); ok && object.Exported() && object.Name() != "FormatVersion" {
				name += " = " + constant.Val().String()
			}
			if _, isType := object.(*types.TypeName); isType && object.Exported() {
				names = append(names, members(name, object.Type().(*types.Named), describe)...)
			} else if object.Exported() {
				names = append(names, name+" "+describe(object.Type()))
			}
		}
	}
	return names
}

func members(name string, named *types.Named, describe func(types.Type) string) (names []string) {
	if fields, ok := named.Underlying().(*types.Struct); ok {
		names = append(names, name+" struct")
		for i := range fields.NumFields() {
			if field := fields.Field(i); field.Exported() {
				column := regexp.MustCompile(`^json:"(\w+)`).FindStringSubmatch(fields.Tag(i))
				names = append(names, strings.TrimSpace(fmt.Sprint(name, ".", field.Name(), " ", describe(field.Type()), " ", append(column, "", "")[1])))
			}
		}
	} else { // an interface that gains a method breaks those who implement it, so it is one line
		names = append(names, name+" "+describe(named.Underlying()))
	}
	for method := range named.Methods() {
		if method.Exported() {
			names = append(names, name+"."+method.Name()+" "+describe(method.Type()))
		}
	}
	return names
}

// The folders under testdata/format-1 are never written again. records.jsonl is what they hold.
func TestAStoredCorpusStillOpens(t *testing.T) {
	want, err := os.ReadFile("testdata/format-1/records.jsonl")
	ct.Must(t, err)
	for _, folder := range []string{"testdata/format-1/parquet", "testdata/format-1/jsonl"} {
		before := ct.Load(t, os.DirFS(folder))
		if _, got := run(t.Context(), "show", folder, "--json", "-n", "99"); got != string(want) {
			t.Errorf("%s now reads as:\n%s", folder, got)
		}
		for _, args := range [][]string{{"validate", "--cross-check"}, {"stats"}, {"linearize", "-o", t.TempDir()}, {"convert", "-o", t.TempDir()}} {
			if status, output := run(t.Context(), append(args, folder)...); status != 0 {
				t.Errorf("%s %s: %s", args[0], folder, output)
			}
		}
		c, err := corpus.Open(t.Context(), folder)
		ct.Must(t, err)
		ct.Equal(t, []any{
			ct.Collect(t, c.Entries(t.Context(), "dialog_babi", "candidates"))[2],
			ct.Collect(t, c.Triples(t.Context(), "dialog_babi", "kb"))[0].Target,
			ct.Collect(t, c.Documents(t.Context(), "cbt", "books/train"))[0].Sentences[0],
		}, `[{"index": 2, "text": "one moment"}, "greek", "A heron lived beside a pond ."]`)
		if !maps.Equal(ct.Load(t, os.DirFS(folder)), before) {
			t.Errorf("reading changed %s", folder)
		}
	}
}

func TestAStoredMixtureAndAgentsStillOpen(t *testing.T) {
	for line, want := range map[string]string{
		"validate $/mixture --cross-check":                                             "read 5 rows",
		"stats $/mixture --by source":                                                  "examples 5,",
		"simulate talk --load $/talk.json -o " + t.TempDir():                           "train       306  37.3%   37.3%  11.8%",
		"simulate teach $/parquet --load $/teach.json --select babi -o " + t.TempDir(): "1       100.0%",
	} {
		if output := must(t, 0, "testdata/format-1", line); !strings.Contains(output, want) {
			t.Errorf("%s: %s", line, output)
		}
	}
}
