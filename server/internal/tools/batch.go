package tools

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
)

const (
	batchName     = "batch_apply"
	maxOperations = 500
)

type batchInput struct {
	Operations []operation `json:"operations"`
	Preview
}

type operation struct {
	Tool      string        `json:"tool" doc:"Any tool that changes the vault"`
	Arguments toolArguments `json:"arguments" doc:"That tool's own arguments, without dryRun"`
}

// toolArguments are checked by the tool that they are for.
type toolArguments struct{ raw json.RawMessage }

// UnmarshalJSON implements json.Unmarshaler.
func (a *toolArguments) UnmarshalJSON(raw []byte) error {
	a.raw = slices.Clone(raw)
	return nil
}

// Shape implements schema.Shaped.
func (toolArguments) Shape() any {
	return struct {
		Path string `json:"path,omitzero"`
	}{}
}

var batchApply = Edit[batchInput]{
	Name:   batchName,
	Doc:    "Make up to 500 edits as one change, with one diff and one undo. Each is checked as if called alone and sees those before it; if one fails, none is made.",
	Hints:  Hints{Destructive: true},
	Traits: Traits{Alone: true},
	Plan: func(ctx context.Context, d *Draft, in batchInput) error {
		switch n := len(in.Operations); {
		case n == 0:
			return fault.InvalidArgument.Errorf("operations is empty; list at least one {tool, arguments}")
		case n > maxOperations:
			return fault.TooLarge.Errorf("%d operations are over the limit of %d; split the batch", n, maxOperations)
		}
		for i, op := range in.Operations {
			if err := op.plan(ctx, d); ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				coded := fault.From(err)
				return coded.Code.Errorf("operation %d (%.40s): %w. Nothing was changed", i+1, op.Tool, coded.Cause)
			}
		}
		d.Begin(batchName, "") // no one file is the subject
		return nil
	},
}

func (op operation) plan(ctx context.Context, d *Draft) error {
	tool := d.Tools[op.Tool]
	if tool == nil {
		return fault.Denied.Errorf("this caller has no such tool%s",
			fault.DidYouMean(op.Tool, slices.Sorted(maps.Keys(d.Tools)), "; tools/list names those that it has"))
	}
	if !tool.joinsBatch() {
		return fault.InvalidArgument.Errorf("this tool cannot be part of a batch; call it by itself")
	}
	request, err := tool.Bind(op.Arguments.raw)
	if err != nil {
		return err
	}
	if request.DryRun && !d.DryRun() {
		return fault.InvalidArgument.Errorf("one operation cannot be a dry run; set dryRun on the batch itself")
	}
	return request.plan(ctx, d)
}
