package moviedialog

import (
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
)

// escapedPipe is what ParlAI's pipeless repack has in place of each |.
const escapedPipe = " __PIPE__ "

// pipelessParser puts the pipes back, and hands the lines on to the parser of the original format.
type pipelessParser struct {
	original adapters.Parser
}

func (p pipelessParser) Parse(block adapters.Block, sink adapters.Sink) error {
	// The block's slices belong to the pipeline, so they are copied before they are changed.
	block.Lines = slices.Clone(block.Lines)
	for i := range block.Lines {
		line := &block.Lines[i]
		line.Text = unescapePipes(line.Text)
		line.Fields = slices.Clone(line.Fields)
		for j, field := range line.Fields {
			line.Fields[j] = unescapePipes(field)
		}
	}
	return p.original.Parse(block, sink)
}

func escapePipes(text string) string {
	return strings.ReplaceAll(text, "|", escapedPipe)
}

func unescapePipes(text string) string {
	// The text was trimmed, so an escapedPipe at either end has lost one of its spaces.
	padded := " " + text + " "
	return strings.Trim(strings.ReplaceAll(padded, escapedPipe, "|"), " ")
}
