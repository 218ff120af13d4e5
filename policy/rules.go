// Package policy decides what a caller may do (which tools, which paths, how
// often) and records what it did.
package policy

// Tools adjusts a preset's list of tools.
type Tools struct {
	Allow  []string `json:"allow,omitzero" doc:"If present, exactly these tools, whatever the preset; [] is none"`
	Enable []string `json:"enable,omitzero" doc:"Tools added to the preset"`
	Deny   []string `json:"deny,omitzero" doc:"Tools removed; always wins"`
}

// Paths limits what a caller can see and change. Each rule is a folder or file
// prefix, by whole segment, or a glob. Letter case and Unicode form are ignored.
type Paths struct {
	Allow    []string `json:"allow,omitzero" doc:"If present, only these paths exist for the caller; [] is none"`
	Deny     []string `json:"deny,omitzero" doc:"Hidden paths; always wins"`
	ReadOnly []string `json:"readOnly,omitzero" doc:"Paths that can be read but not changed"`
	Blocked  []string `json:"blocked,omitzero" doc:"Names hidden at any depth, beside those that start with a dot"`
}

// Rate is a caller's budget of requests.
type Rate struct {
	PerMinute int `json:"perMinute,omitzero" doc:"Requests that a remote caller may make each minute"`
	Burst     int `json:"burst,omitzero" doc:"Requests that it may make at once"`
}
