package tools

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/schema"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

// Preview is embedded in the input of a tool that changes no existing file.
type Preview struct {
	DryRun bool `json:"dryRun,omitzero" doc:"Preview only"`
}

// Guarded is embedded in the input of a tool that can change an existing file.
type Guarded struct {
	Preview
	IfRevision string `json:"ifRevision,omitzero" doc:"Expected revision"`
}

// editInput is an input that embeds Preview or Guarded.
type editInput interface {
	conditions() (dryRun bool, ifRevision string)
}

func (p Preview) conditions() (bool, string) { return p.DryRun, "" }
func (g Guarded) conditions() (bool, string) { return g.DryRun, g.IfRevision }

// Edit declares a tool that changes the vault. It only plans: the lock, the dry
// run, ifRevision, the journal and the result are the same for all.
type Edit[In editInput] struct {
	Name, Doc string
	Hints     Hints
	Traits    Traits
	Plan      func(ctx context.Context, d *Draft, in In) error
}

func (e Edit[In]) tool() *Tool {
	plan := func(ctx context.Context, d *Draft, in In) (struct{}, error) { return struct{}{}, e.Plan(ctx, d, in) }
	return EditWith[In, struct{}]{Name: e.Name, Doc: e.Doc, Hints: e.Hints, Traits: e.Traits, Plan: plan}.tool()
}

// EditWith is Edit for a tool that adds the fields of Extra to its result.
// Extra is encoded after the change, and may take half of the size limit.
type EditWith[In editInput, Extra any] struct {
	Name, Doc string
	Hints     Hints
	Traits    Traits
	Plan      func(ctx context.Context, d *Draft, in In) (Extra, error)
}

func (e EditWith[In, Extra]) tool() *Tool {
	return &Tool{
		Name: e.Name, Doc: e.Doc, Hints: e.Hints, Traits: e.Traits,
		input: reflect.TypeFor[In](), output: []reflect.Type{reflect.TypeFor[changeResult](), reflect.TypeFor[Extra]()},
		bind: func(arguments json.RawMessage) (*Request, error) {
			var (
				in    In
				extra Extra
			)
			err := schema.Decode(arguments, &in)
			dryRun, ifRevision := in.conditions()
			request := &Request{DryRun: dryRun}
			request.plan = func(ctx context.Context, d *Draft) (err error) {
				d.Begin(e.Name, ifRevision)
				d.brief = d.brief || e.Traits.Brief
				extra, err = e.Plan(ctx, d, in)
				return err
			}
			request.Run = func(ctx context.Context, c *Call) (Reply, error) {
				planned := &Draft{Grant: c.Grant}
				outcome, err := c.Change(ctx, e.Name, dryRun, func(draft *vault.Draft) error {
					planned.Draft = draft
					err := request.plan(ctx, planned)
					request.Refused = err != nil
					return err
				})
				if err != nil {
					return Reply{}, err
				}
				says := report{action: e.Name, dryRun: dryRun, brief: planned.brief, extra: extra}
				if outcome.ReviewID != "" {
					return heldReply(c, outcome, says)
				}
				return changeReply(c, outcome, says)
			}
			return request, err
		},
	}
}
