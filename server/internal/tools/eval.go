package tools

import (
	"context"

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

var obsidianEval = Act[evalInput, evalResult]{
	Name:   EvalName,
	Doc:    "Run JavaScript inside the Obsidian app, with its `app` object. It bypasses the journal and cannot be undone, so prefer any other tool.",
	Hints:  Hints{Destructive: true, OpenWorld: true},
	Traits: Traits{Presets: Full, Local: true},
	Run: func(ctx context.Context, c *Call, in evalInput, outcome *vault.Outcome) (evalResult, error) {
		output, command, err := c.Eval(ctx, in.Code, in.DryRun)
		outcome.Commands = [][]string{command}
		result := evalResult{Output: clip(output, c.ResultBytes/2)}
		if result.Output != output {
			outcome.Warnings = []string{"the output is cut to fit the result; have the code return less"}
		}
		return result, err
	},
}
