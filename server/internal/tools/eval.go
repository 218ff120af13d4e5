package tools

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/schema"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

// EvalName is the tool that runs a caller's JavaScript. It has a switch of its own.
const EvalName = "obsidian_eval"

type evalInput struct {
	Code string `json:"code" doc:"JavaScript; its last expression is the result"`
	Preview
}

type evalResult struct {
	Output string `json:"output"`
}

// evalTool is declared by hand, since it changes the vault without a plan.
func evalTool() *Tool {
	return &Tool{
		Name:   EvalName,
		Doc:    "Run JavaScript inside the Obsidian app, with its `app` object. It bypasses the journal and cannot be undone, so prefer any other tool.",
		Hints:  Hints{Destructive: true, OpenWorld: true},
		Traits: Traits{Presets: Full, NeedsApp: true, Local: true},
		input:  reflect.TypeFor[evalInput](), output: []reflect.Type{reflect.TypeFor[changeResult](), reflect.TypeFor[evalResult]()},
		bind: func(arguments json.RawMessage) (*Request, error) {
			var in evalInput
			err := schema.Decode(arguments, &in)
			return &Request{DryRun: in.DryRun, Run: in.run}, err
		},
	}
}

func (in evalInput) run(ctx context.Context, c *Call) (Reply, error) {
	output, command, err := c.Eval(ctx, in.Code, in.DryRun)
	if err != nil {
		return Reply{}, err
	}
	outcome := &vault.Outcome{Backend: vault.BackendCLI, Commands: [][]string{command}}
	result := evalResult{Output: clip(output, c.ResultBytes/2)}
	if result.Output != output {
		outcome.Warnings = []string{"the output is cut to fit the result; have the code return less"}
	}
	return changeReply(c, outcome, report{action: EvalName, dryRun: in.DryRun, extra: result})
}
