package server

import (
	"context"
	"encoding/json"
	"maps"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/schema"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/tools"
)

// vaultArgument is the argument that every tool takes when there are several vaults.
const vaultArgument = "vault"

// listedFor gives a caller its own tools, each as it is for that caller.
func (s *Server) listedFor(ctx context.Context, offered []mcp.Tool) []mcp.Tool {
	granted := s.grantIn(ctx)
	listed := make([]mcp.Tool, 0, len(offered))
	for _, tool := range offered {
		if granted.MayUse(tool.Name) {
			listed = append(listed, s.listings[granted]()[tool.Name])
		}
	}
	return listed
}

// prepareListings has each kind of caller's tools described when they are first needed.
func (s *Server) prepareListings() {
	s.listings = map[*grant]func() map[string]mcp.Tool{}
	for _, granted := range s.registry.grants() {
		s.listings[granted] = sync.OnceValue(func() map[string]mcp.Tool {
			described := map[string]mcp.Tool{}
			for name, tool := range granted.Tools {
				described[name] = granted.describe(tool)
			}
			return described
		})
	}
}

func (g *grant) describe(tool *tools.Tool) mcp.Tool {
	input, output := tool.InputSchema(), tool.OutputSchema()
	if len(g.vaults.names) > 1 {
		argument := &schema.Schema{Type: "string", Enum: g.vaults.names}
		if g.vaults.hasUsual {
			argument.Description = "Default " + g.vaults.usual
		} else {
			input.Required = append(input.Required, vaultArgument)
		}
		input.Properties[vaultArgument] = argument
	}
	if g.review && !tool.Hints.ReadOnly {
		maps.Copy(output.Properties, tools.HeldSchema().Properties)
	}
	rawInput, _ := json.Marshal(input) // plain structs always encode
	described := mcp.NewToolWithRawSchema(tool.Name, tool.Doc, rawInput)
	described.RawOutputSchema, _ = json.Marshal(output)
	described.Annotations = mcp.ToolAnnotation{
		ReadOnlyHint: &tool.Hints.ReadOnly, DestructiveHint: &tool.Hints.Destructive,
		IdempotentHint: &tool.Hints.Idempotent, OpenWorldHint: &tool.Hints.OpenWorld,
	}
	return described
}
