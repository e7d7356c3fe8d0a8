package linearize

import (
	"strings"
	"text/template"
	"text/template/parse"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/unified"
)

const (
	templateName      = "template"
	instructionSuffix = ".instruction"
)

// view is what a template sees. It holds neither the completion nor the dataset's name.
type view struct {
	Task        unified.Task
	Instruction string
	Context     []string
	Focus       []string
	Question    string
	Candidates  []string
	Cue         string
}

// reword applies a template's definitions to the families. Its body, if it has one, is for the families
// that it does not define.
func reword(all map[unified.Task]family, text string) error {
	if text == "" {
		return nil
	}
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	root, err := template.New(templateName).Funcs(template.FuncMap{"join": strings.Join}).Parse(text)
	if err != nil {
		return fault.Usagef("%v", err)
	}
	for _, defined := range root.Templates() {
		name := defined.Name()
		if _, known := all[unified.Task(strings.TrimSuffix(name, instructionSuffix))]; !known && name != templateName {
			return fault.Usagef("template: it defines %q, but the names are the families %v, each alone or with %q", name, unified.Tasks(), instructionSuffix)
		}
	}
	for _, task := range unified.Tasks() {
		f := all[task]
		if instruction := root.Lookup(string(task) + instructionSuffix); instruction != nil {
			if f.instruction, err = execute(instruction, view{Task: task, Instruction: f.instruction}); err != nil {
				return err
			}
			f.instruction = strings.TrimSpace(f.instruction)
		}
		if f.template = root.Lookup(string(task)); f.template == nil && root.Tree != nil && !parse.IsEmptyTree(root.Root) {
			f.template = root
		}
		all[task] = f
	}
	return nil
}

func execute(t *template.Template, v view) (string, error) {
	var text strings.Builder
	if err := t.Execute(&text, v); err != nil {
		return "", fault.Usagef("%v; the fields are Task, Instruction, Context, Focus, Question, Candidates and Cue", err)
	}
	return text.String(), nil
}

// execute returns the prompt in the template's wording. Like ours, it ends with one newline.
func (d *draft) execute(lines []line) (string, error) {
	end := len(lines) - d.focus
	v := view{
		Task: d.task, Instruction: d.family.instruction, Cue: d.cue,
		Context: collect(lines[:end], line.String), Focus: collect(lines[end:], line.String),
	}
	if d.focus > 0 {
		v.Question = lines[end].text
	}
	if d.isReply {
		v.Candidates = d.turn().Candidates
	}
	prompt, err := execute(d.family.template, v)
	return strings.Trim(prompt, "\n") + "\n", err
}
