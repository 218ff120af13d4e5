package tools

// WorkflowOptions are the states of note_transition.
type WorkflowOptions struct {
	Property string
	States   map[string]WorkflowState
}

// WorkflowState is one state. A nil Next allows any to follow.
type WorkflowState struct {
	Folder string
	Next   []string
}
