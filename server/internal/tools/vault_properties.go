package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

type vaultPropertiesInput struct {
	Name   string `json:"name,omitzero" doc:"List this property's values instead"`
	Folder string `json:"folder,omitzero"`
	Paging
}

type vaultPropertiesResult struct {
	Properties []propertyCount `json:"properties,omitzero"`
	Values     []valueCount    `json:"values,omitzero"`
	Page
}

type propertyCount struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	Count int    `json:"count"`
}

type valueCount struct {
	Value markdown.Value `json:"value"`
	Count int            `json:"count"`
}

var vaultProperties = Read[vaultPropertiesInput, vaultPropertiesResult]{
	Name: "vault_properties",
	Doc:  "List the properties in use with their types, or one property's values, each with its number of notes, most used first.",
	Run: func(ctx context.Context, c *Call, in vaultPropertiesInput) (result vaultPropertiesResult, err error) {
		window, err := in.window(defaultLimit)
		if err != nil {
			return result, err
		}
		folder, err := c.Folder(ctx, in.Folder)
		if err != nil {
			return result, err
		}
		census := markdown.PropertyCensus{Of: strings.TrimSpace(in.Name)}
		warnings, err := c.Query(ctx, func(v *index.View) error {
			v.CountProperties(index.Area{Folder: folder}, &census)
			return nil
		})
		if err != nil {
			return result, err
		}
		if census.Of != "" {
			values := census.Values()
			if len(values) == 0 {
				warnings = append(warnings, fmt.Sprintf("no note has the property %.120q; leave name out to list those in use", census.Of))
			}
			result.Values, result.Page = paginate(c, window, len(values), warnings, func(i int) valueCount { return valueCount(values[i]) })
			return result, nil
		}
		declared, err := c.PropertyTypes(ctx)
		names := census.Names()
		result.Properties, result.Page = paginate(c, window, len(names), append(warnings, c.SettingsWarnings()...), func(i int) propertyCount {
			return propertyCount{names[i].Name, cmp.Or(declared[text.Fold(names[i].Name)], names[i].Type), names[i].Count}
		})
		return result, err
	},
}
