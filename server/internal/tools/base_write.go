package tools

import (
	"context"
	"errors"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/base"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

type baseWriteInput struct {
	Path      string `json:"path"`
	Content   string `json:"content" doc:"YAML, as in: filters: {and: ['file.hasTag(\"book\")', 'rating > 7']}\nviews: [{type: table, name: All, order: [file.name, rating]}]"`
	Overwrite bool   `json:"overwrite,omitzero"`
	Guarded
}

var baseWrite = Edit[baseWriteInput]{
	Name:  "base_write",
	Doc:   "Create or replace a .base file, after checking its YAML and every filter and formula. base_query runs it.",
	Hints: Hints{Destructive: true, Idempotent: true},
	Plan: func(ctx context.Context, d *Draft, in baseWriteInput) error {
		switch err := base.Check(in.Content); {
		case errors.Is(err, query.ErrTooLarge):
			return fault.TooLarge.Errorf("%w", err)
		case err != nil:
			return fault.InvalidArgument.Errorf("%w", err)
		}
		_, err := d.Create(ctx, in.Path, vault.Base, []byte(in.Content), in.Overwrite)
		return err
	},
}
