package report

import (
	"encoding/xml"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/unified"
)

func hostile() *Verdict {
	v := new(Verdict)
	v.Add(unified.Finding{File: "a,b:c\n::error::x", Line: 2, Path: "<k>", Severity: unified.Error, Rule: "schema", Message: "100% ]]> \x1b[2J\n::stop"})
	v.Add(unified.Finding{Severity: unified.Warning, Rule: "empty-file", Message: "w"})
	return v
}

func TestTextStaysText(t *testing.T) {
	var github, junit strings.Builder
	v := hostile()
	if err := v.GitHub(&github); err != nil || github.String() !=
		"::error file=a%2Cb%3Ac%0A%3A%3Aerror%3A%3Ax,line=2,title=schema::<k>: 100%25 ]]> \\x1b[2J%0A::stop\n::warning title=empty-file::w\n" {
		t.Errorf("%v: %s", err, github.String())
	}
	if line := Line(v.Findings[0]); !strings.HasPrefix(line, `a,b:c\n::error::x:2: error[schema]`) || strings.Contains(line, "\x1b") {
		t.Error(line)
	}
	for strict, want := range map[bool]int{false: 1, true: 2} {
		var got struct {
			Failures []failure `xml:"testsuite>testcase>failure"`
		}
		junit.Reset()
		v.Strict = strict
		if err := v.JUnit(&junit); err != nil || xml.Unmarshal([]byte(junit.String()), &got) != nil ||
			len(got.Failures) != want || got.Failures[0].Message != "<k>: 100% ]]> \\x1b[2J\n::stop" {
			t.Errorf("%v: %s", err, junit.String())
		}
	}
}

// The list of rules, the code and the manual must agree.
func TestEveryRuleIsListedAndDocumented(t *testing.T) {
	root := os.DirFS("../../..")
	manual, err := fs.ReadFile(root, "docs/validation.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range Rules() {
		if !regexp.MustCompile("(?m)^\\| `" + rule + "` \\|.+\\|.+\\|$").Match(manual) {
			t.Errorf("the manual has no row with an example for %s", rule)
		}
	}
	use := regexp.MustCompile(`(?:(?:Errorf|Warn|warn|fileError|report)\((?:[\w.\[\]()]+, )?|Rule: )"([a-z-]+)",`)
	err = fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") {
			return err
		}
		code, err := fs.ReadFile(root, name)
		for _, found := range use.FindAllSubmatch(code, -1) {
			if !slices.Contains(Rules(), string(found[1])) {
				t.Errorf("%s reports %s, which is not listed", name, found[1])
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
