package server

import (
	"context"
	"encoding/json"
	"maps"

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
			listed = append(listed, s.listed(granted, tool.Name))
		}
	}
	return listed
}

// listing names a tool as one kind of caller is shown it.
type listing struct {
	granted *grant
	tool    string
}

// listed describes a tool when it is first needed, which for a call is that tool alone.
func (s *Server) listed(granted *grant, tool string) mcp.Tool {
	key := listing{granted, tool}
	described, known := s.listings.Load(key)
	if !known {
		described = granted.describe(granted.Tools[tool])
		s.listings.Store(key, described)
	}
	return described.(mcp.Tool)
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
