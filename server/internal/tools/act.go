package tools

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/schema"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

// Act declares a tool that does something in the running app. It has no plan, so
// no journal, batch or review, and Run must heed dryRun itself.
type Act[In editInput, Extra any] struct {
	Name, Doc string
	Hints     Hints
	Traits    Traits
	Run       func(ctx context.Context, c *Call, in In, outcome *vault.Outcome) (Extra, error)
}

func (a Act[In, Extra]) tool() *Tool {
	a.Traits.NeedsApp = true
	return &Tool{
		Name: a.Name, Doc: a.Doc, Hints: a.Hints, Traits: a.Traits,
		input: reflect.TypeFor[In](), output: []reflect.Type{reflect.TypeFor[changeResult](), reflect.TypeFor[Extra]()},
		bind: func(arguments json.RawMessage) (*Request, error) {
			var in In
			err := schema.Decode(arguments, &in)
			dryRun, _ := in.conditions()
			return &Request{DryRun: dryRun, Run: func(ctx context.Context, c *Call) (Reply, error) {
				outcome := &vault.Outcome{Backend: vault.BackendCLI}
				extra, err := a.Run(ctx, c, in, outcome)
				if err != nil {
					return Reply{}, err
				}
				return changeReply(c, outcome, report{action: a.Name, dryRun: dryRun, extra: extra})
			}}, err
		},
	}
}
