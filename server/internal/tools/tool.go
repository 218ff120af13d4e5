// Package tools declares every tool, a file per family. A declaration holds the
// tool's name, description, typed input and handler; schemas come from the types.
package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"reflect"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/review"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/schema"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

// Tool is a declared tool, its types erased.
type Tool struct {
	Name, Doc string
	Hints     Hints
	Traits

	input  reflect.Type
	output []reflect.Type
	bind   func(json.RawMessage) (*Request, error)
}

// Hints are a tool's MCP annotations.
type Hints struct {
	ReadOnly bool
	// Destructive is set if the tool can replace or remove what a person wrote.
	Destructive bool
	// Idempotent is set if repeating a call changes nothing more.
	Idempotent bool
	// OpenWorld is set if the tool reaches beyond the vault.
	OpenWorld bool
}

// InputSchema returns the schema of the tool's arguments.
func (t *Tool) InputSchema() *schema.Schema { return schema.Input(t.input) }

// OutputSchema returns the schema of the tool's result.
func (t *Tool) OutputSchema() *schema.Schema {
	output := schema.Output(t.output...)
	if !t.Hints.ReadOnly {
		// These only echo the call. Declaring them for every tool would add
		// 2.5 KB to the list that each client loads.
		for _, echoed := range []string{"action", "dryRun", "vault"} {
			delete(output.Properties, echoed)
		}
	}
	return output
}

// Bind checks a call's arguments.
func (t *Tool) Bind(arguments json.RawMessage) (*Request, error) { return t.bind(arguments) }

// Request is a call with valid arguments, ready to run.
type Request struct {
	DryRun bool
	Run    func(context.Context, *Call) (Reply, error)
	// Refused is set if Run failed in planning, rather than for want of the vault or its lock.
	Refused bool
	// plan adds the call to a draft. Only tools that change the vault through one have it.
	plan func(context.Context, *Draft) error
}

// Reply is a tool's answer.
type Reply struct {
	JSON  json.RawMessage
	Image *Image
	// ChangeID and Changed are for the audit log.
	ChangeID string
	Changed  []string
}

// Image is a picture that goes with a reply.
type Image struct {
	MIMEType string
	Data     []byte
}

// Call is what a read tool works with: the caller's view of the vault.
type Call struct {
	*vault.View
	*Grant
	// Held returns the caller's changes that were held for review, oldest first.
	Held func() ([]*review.Item, error)
}

// Draft is what an editing tool works with: the change being planned.
type Draft struct {
	*vault.Draft
	*Grant
	brief bool // a Brief tool has joined
}

// Grant is what the settings allow one kind of caller.
type Grant struct {
	Options
	Tools map[string]*Tool
	// HostFiles holds the tools that may read a sourcePath on this machine.
	HostFiles map[string]bool
}

// MayUse reports whether the caller has a tool.
func (g *Grant) MayUse(tool string) bool { return g.Tools[tool] != nil }

// Options are the settings that tools consult.
type Options struct {
	ResultBytes int
	Imports     ImportOptions
	Workflow    WorkflowOptions
	Commands    CommandRules
}

// Read declares a tool that changes nothing.
type Read[In, Out any] struct {
	Name, Doc string
	Traits    Traits
	Run       func(ctx context.Context, c *Call, in In) (Out, error)
}

// pictured is a result that comes with an image.
type pictured interface{ picture() *Image }

func (r Read[In, Out]) tool() *Tool {
	return &Tool{
		Name: r.Name, Doc: r.Doc, Traits: r.Traits, Hints: Hints{ReadOnly: true, Idempotent: true},
		input: reflect.TypeFor[In](), output: []reflect.Type{reflect.TypeFor[Out]()},
		bind: func(arguments json.RawMessage) (*Request, error) {
			var in In
			err := schema.Decode(arguments, &in)
			return &Request{Run: func(ctx context.Context, c *Call) (reply Reply, err error) {
				out, err := r.Run(ctx, c, in)
				if err != nil {
					return Reply{}, err
				}
				if with, ok := any(out).(pictured); ok {
					reply.Image = with.picture()
				}
				reply.JSON, err = encode(out)
				return reply, err
			}}, err
		},
	}
}

// encode writes JSON as a model should read it, with < > & left as they are.
func encode(value any) (json.RawMessage, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// sizeOf returns the bytes that value takes in a result.
func sizeOf(value any) int {
	encoded, _ := encode(value) // an error shows when the result itself is encoded
	return len(encoded)
}
