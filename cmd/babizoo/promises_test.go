package main

import (
	"flag"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/tools/go/packages"

	"github.com/babizoo/babizoo/internal/app/command"
	"github.com/babizoo/babizoo/internal/app/report"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
)

const (
	modulePrefix = "github.com/babizoo/babizoo/"

	// promisedList has a line for each exported name, command, flag and rule that a release has had.
	promisedList = "testdata/promised.list"
)

var update = flag.Bool("update", false, "add what is new to "+promisedList)

// Nothing that a release has promised may go. What is new has to be promised on purpose, with -update.
func TestPromisedNames(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles every package")
	}
	text, err := os.ReadFile(promisedList)
	ct.Must(t, err)
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	present := slices.Concat(apiLines(t), commandLines(command.Tree()), ruleLines())

	for _, line := range promised {
		if !slices.Contains(present, line) {
			t.Errorf("promised, and gone or changed: %s", line)
		}
	}

	if *update {
		all := slices.Concat(promised, present)
		slices.Sort(all)
		all = slices.Compact(all)
		ct.Must(t, os.WriteFile(promisedList, []byte(strings.Join(all, "\n")+"\n"), 0o666))
		return
	}
	for _, line := range present {
		if !slices.Contains(promised, line) {
			t.Errorf("new; if users need it, promise it with -update: %s", line)
		}
	}
}

// commandLines lists a command, its flags, and the same for all its subcommands.
func commandLines(cmd *cobra.Command) []string {
	lines := []string{cmd.CommandPath()}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		lines = append(lines, flagLines(cmd, f)...)
	})
	for _, subcommand := range cmd.Commands() {
		lines = append(lines, commandLines(subcommand)...)
	}
	return lines
}

// flagLines lists a flag, its short form, and the words that it takes if it is a choice.
func flagLines(cmd *cobra.Command, f *pflag.Flag) []string {
	name := cmd.CommandPath() + " --" + f.Name
	lines := []string{name}
	if f.Shorthand != "" {
		lines = append(lines, name+" as -"+f.Shorthand)
	}
	if complete, ok := cmd.GetFlagCompletionFunc(f.Name); ok {
		words, _ := complete(cmd, nil, "")
		for _, word := range words {
			lines = append(lines, name+" "+word)
		}
	}
	return lines
}

func ruleLines() []string {
	var lines []string
	for _, rule := range report.Rules() {
		lines = append(lines, "babizoo validate --ignore "+rule)
	}
	return lines
}

// apiLines lists the exported names of the public packages, with their types.
func apiLines(t *testing.T) []string {
	t.Helper()
	config := &packages.Config{Mode: packages.NeedName | packages.NeedTypes, Context: t.Context()}
	loaded, err := packages.Load(config, modulePrefix+"...")
	ct.Must(t, err)

	var lines []string
	for _, p := range loaded {
		if p.Name == "main" || strings.Contains(p.PkgPath, "/internal/") {
			continue
		}
		scope := p.Types.Scope()
		for _, name := range scope.Names() {
			if object := scope.Lookup(name); object.Exported() {
				qualified := strings.TrimPrefix(p.PkgPath, modulePrefix) + "." + name
				lines = append(lines, objectLines(qualified, object)...)
			}
		}
	}
	return lines
}

func objectLines(name string, object types.Object) []string {
	switch object := object.(type) {
	case *types.TypeName:
		return typeLines(name, object.Type().(*types.Named))
	case *types.Const:
		// A constant's value is promised too, except for the version that a later release may raise.
		if object.Name() != "FormatVersion" {
			name += " = " + object.Val().String()
		}
	}
	return []string{name + " " + typeText(object.Type())}
}

// typeLines lists a type and its exported methods. A struct has a line for each field, so that it may gain more. An
// interface is a single line, since a new method would break those who implement it.
func typeLines(name string, named *types.Named) []string {
	var lines []string
	if structure, ok := named.Underlying().(*types.Struct); ok {
		lines = append(fieldLines(name, structure), name+" struct")
	} else {
		lines = []string{name + " " + typeText(named.Underlying())}
	}
	for method := range named.Methods() {
		if method.Exported() {
			lines = append(lines, name+"."+method.Name()+" "+typeText(method.Type()))
		}
	}
	return lines
}

var jsonName = regexp.MustCompile(`^json:"(\w+)`)

// fieldLines lists a struct's exported fields, each with its JSON name, which is also that of its Parquet column.
func fieldLines(name string, structure *types.Struct) []string {
	var lines []string
	for i := range structure.NumFields() {
		field := structure.Field(i)
		if !field.Exported() {
			continue
		}
		line := name + "." + field.Name() + " " + typeText(field.Type())
		if match := jsonName.FindStringSubmatch(structure.Tag(i)); match != nil {
			line += " " + match[1]
		}
		lines = append(lines, line)
	}
	return lines
}

var parameterName = regexp.MustCompile(`([(]|, )\w+ `)

// typeText returns a type without the names of any parameters, which may change without breaking a caller.
func typeText(typ types.Type) string {
	return parameterName.ReplaceAllString(types.TypeString(typ, (*types.Package).Name), "$1")
}
