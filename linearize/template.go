package linearize

import (
	"strings"
	"text/template"
	"text/template/parse"
	"unicode/utf8"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/unified"
)

const (
	// rootName is the name of the template's body, which is the text outside its definitions.
	rootName = "template"
	// instructionSuffix marks a definition that replaces only an instruction, as in {{define "QA.instruction"}}.
	instructionSuffix = ".instruction"
)

// templateData is what a template sees. It has neither the completion nor the dataset's name, so that neither can
// leak into a prompt. docs/prompts.md describes the fields.
type templateData struct {
	Task        unified.Task
	Instruction string
	Context     []string
	Focus       []string
	Question    string
	Candidates  []string
	Cue         string
}

// applyTemplate gives the families the wording of the template whose text is given. The text may be empty.
func applyTemplate(families map[unified.Task]family, text string) error {
	if text == "" {
		return nil
	}
	root, err := parseTemplate(text)
	if err != nil {
		return err
	}
	if err := checkDefinedNames(root, families); err != nil {
		return err
	}

	for _, task := range unified.Tasks() {
		f := families[task]
		f.template = promptTemplate(root, task)
		f.instruction, err = rewordInstruction(root, task, f.instruction)
		if err != nil {
			return err
		}
		families[task] = f
	}
	return nil
}

// parseTemplate parses the text without the byte order mark and the line endings that Windows editors add.
func parseTemplate(text string) (*template.Template, error) {
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return nil, fault.Usagef("template: it is not text in UTF-8")
	}
	text = strings.TrimPrefix(text, "\ufeff")
	text = strings.ReplaceAll(text, "\r\n", "\n")
	root, err := template.New(rootName).Funcs(templateFuncs()).Parse(text)
	if err != nil {
		return nil, fault.Usagef("%v", err)
	}
	for _, defined := range root.Templates() {
		countSteps(defined.Root)
	}
	return root, nil
}

// checkDefinedNames refuses a definition that belongs to no family, since it would be ignored in silence.
func checkDefinedNames(root *template.Template, families map[unified.Task]family) error {
	for _, defined := range root.Templates() {
		name := defined.Name()
		task := unified.Task(strings.TrimSuffix(name, instructionSuffix))
		_, known := families[task]
		if !known && name != rootName {
			return fault.Usagef("template: it defines %q, but the names are the families %v, each alone or with %q",
				name, unified.Tasks(), instructionSuffix)
		}
	}
	return nil
}

// promptTemplate returns the task's own definition, or else the template's body, or nil if that is blank.
func promptTemplate(root *template.Template, task unified.Task) *template.Template {
	if own := root.Lookup(string(task)); own != nil {
		return own
	}
	if root.Tree == nil || parse.IsEmptyTree(root.Root) {
		return nil
	}
	return root
}

// rewordInstruction returns the template's instruction for the task, or the built-in one if it defines none.
func rewordInstruction(root *template.Template, task unified.Task, builtin string) (string, error) {
	defined := root.Lookup(string(task) + instructionSuffix)
	if defined == nil {
		return builtin, nil
	}
	instruction, err := execute(defined, templateData{Task: task, Instruction: builtin})
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(instruction), nil
}

// templatePrompt returns the prompt in the template's wording. Like a built-in prompt, it ends with one newline.
func templatePrompt(d *draft, lines []line) (string, error) {
	context, focus := d.splitFocus(lines)
	data := templateData{
		Task:    d.task,
		Context: formatEach(context, line.String),
		Focus:   formatEach(focus, line.String),
		Cue:     d.cue,
	}
	if d.showsInstruction() {
		data.Instruction = d.family.instruction
	}
	if len(focus) > 0 {
		data.Question = focus[0].text
	}
	if d.isReply {
		data.Candidates = d.turn().Candidates
	}

	prompt, err := execute(d.family.template, data)
	if err != nil {
		return "", err
	}
	return strings.Trim(prompt, "\n") + "\n", nil
}
