package chattemplate

// Chat is what a template is given.
type Chat struct {
	Messages []Message
	// Tools is a JSON list, or nil.
	Tools []byte
}

// Message is a message in OpenAI's shape.
type Message struct {
	Role       string
	Content    *string
	Name       string
	Calls      []Call
	ToolCallID string
	// Extra is a JSON object of further keys, or nil. The fields above take the place of its own.
	Extra []byte
	// IsLearned says that it is a reply to take loss on.
	IsLearned bool
}

// Call is an assistant's call of a tool.
type Call struct {
	ID, Type string
	Function Function
}

// Function is what a Call calls.
type Function struct {
	Name string
	// Arguments is JSON text.
	Arguments string
}
