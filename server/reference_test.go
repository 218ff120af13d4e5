package server_test

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/schema"
)

const (
	referencePath   = "../docs/tools.md"
	referenceMarker = "<!-- The rest of this page is written by `task generate`. -->\n"
)

// The page's introduction describes these once for all tools.
var (
	sharedArguments = []string{"dryRun", "ifRevision", "limit", "cursor"}
	sharedFields    = []string{"action", "dryRun", "vault", "backend", "path", "revision", "changeId", "changes", "commands", "warnings", "totalChanges"}
)

func TestGeneratedToolReferenceIsCurrent(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(referencePath)
	introduction, _, marked := bytes.Cut(page, []byte(referenceMarker))
	if err != nil || !marked {
		t.Fatalf("%s has no marker (%v)", referencePath, err)
	}
	smallest := map[string]string{}
	for _, preset := range []string{"extended", "full", "safe-local", "read-only"} {
		tools, _ := publishedTools(t, preset, false)
		for _, tool := range tools {
			smallest[tool.Name] = preset
		}
	}
	tools, _ := publishedTools(t, "extended", true)
	out := bytes.NewBuffer(slices.Concat(introduction, []byte(referenceMarker)))
	for _, group := range []struct {
		title   string
		presets []string
	}{{"Reading", []string{"read-only"}}, {"Editing", []string{"safe-local"}}, {"Files, workflow and removal", []string{"full"}}, {"Opt-in", []string{"extended", ""}}} {
		fmt.Fprintf(out, "\n## %s\n", group.title)
		for _, tool := range tools {
			if slices.Contains(group.presets, smallest[tool.Name]) {
				describeTool(t, out, tool)
			}
		}
	}
	checkGenerated(t, referencePath, out.Bytes())
}

func describeTool(t *testing.T, out *bytes.Buffer, tool published) {
	input, output := parseSchema(t, tool.InputSchema), parseSchema(t, tool.OutputSchema)
	fmt.Fprintf(out, "\n### %s\n\n%s\n", tool.Name, tool.Description)
	names := slices.SortedFunc(maps.Keys(input.Properties), func(a, b string) int {
		return cmp.Or(slices.Index(reversed(input.Required), b)-slices.Index(reversed(input.Required), a), cmp.Compare(a, b))
	})
	var shared []string
	header := "\n| Argument | Type | |\n|---|---|---|\n"
	for _, name := range names {
		if slices.Contains(sharedArguments, name) {
			shared = append(shared, name)
			continue
		}
		argument, label := input.Properties[name], "`"+name+"`"
		if slices.Contains(input.Required, name) {
			label += " (required)"
		}
		fmt.Fprintf(out, "%s| %s | %s | %s |\n", header, label, typeOf(argument), strings.ReplaceAll(argument.Description, "|", `\|`))
		header = ""
	}
	out.WriteString("\n")
	if len(shared) > 0 {
		fmt.Fprintf(out, "Also takes %s. ", quoted(shared))
	}
	fields := slices.Sorted(maps.Keys(output.Properties))
	if tool.Annotations["readOnlyHint"] {
		fmt.Fprintf(out, "Returns %s.\n", quoted(fields))
	} else if fields = slices.DeleteFunc(fields, func(name string) bool { return slices.Contains(sharedFields, name) }); len(fields) > 0 {
		fmt.Fprintf(out, "Returns the change, and %s.\n", quoted(fields))
	} else {
		out.WriteString("Returns the change.\n")
	}
}

func typeOf(s *schema.Schema) string {
	switch {
	case s.Enum != nil:
		return quoted(s.Enum)
	case s.Items != nil:
		return "list of " + typeOf(s.Items)
	}
	return s.Type
}

func quoted(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }

func reversed(names []string) []string {
	names = slices.Clone(names)
	slices.Reverse(names)
	return names
}
