package server_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

// answer returns a request's result, or its error's message.
func answer(v *vaulttest.Vault, method string, params vaulttest.Args) string {
	result, failure := v.Request(method, params)
	return string(result) + failure
}

func TestNotesAndCanvasesAreResources(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"My notes/Café 100%.md": "café", "My notes/Café.md": "plain", "C# [1].md": "sharp", "Map.canvas": "{}", "Big.md": strings.Repeat("\"\n", 15000)}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		for uri, want := range map[string]string{
			"note/My%20notes/Caf%C3%A9%20100%25.md": `"mimeType":"text/markdown","text":"café"`,
			"note/My%20notes%2FCaf%C3%A9":           `"text":"plain"`,
			"note/My notes/Café.md":                 `"text":"plain"`,
			"note/C%23%20%5B1%5D":                   `"text":"sharp"`,
			"canvas/Map":                            `"mimeType":"application/json","text":"{}"`,
			"note/Map.canvas":                       "invalid_argument: ",
			"note/%2E%2E/Vault/Big":                 "invalid_argument: ",
			"note/%2Eobsidian/app.json":             "denied: ",
			"note/Bug":                              `did you mean "Big.md"`,
			"note/Big":                              "too_large: ",
		} {
			if got := answer(v, "resources/read", vaulttest.Args{"uri": "obsidian-vault://" + uri}); !strings.Contains(got, want) {
				t.Errorf("%s gives %.200s, want %s", uri, got, want)
			}
		}
	})
}

func TestPathsAreCompletedWithinTheLimit(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"A plan.md": "", "Plan.md": "", "Plan.canvas": ""}
	for i := range 120 {
		files[fmt.Sprintf("Days/%d.md", i)] = ""
	}
	v := vaulttest.New(t, "files", files)
	complete := func(kind, typed string) (completion struct {
		Values  []string
		Total   int
		HasMore bool
	}) {
		raw, failure := v.Request("completion/complete", vaulttest.Args{
			"ref": vaulttest.Args{"type": "ref/resource", "uri": "obsidian-vault://" + kind + "/{+path}"}, "argument": vaulttest.Args{"name": "path", "value": typed},
		})
		if err := json.Unmarshal(raw, &struct{ Completion any }{&completion}); err != nil {
			t.Fatal(err, failure)
		}
		return completion
	}
	if got := fmt.Sprint(complete("note", "PLA"), complete("canvas", ""), complete("other", "")); got != "{[Plan.md A plan.md] 2 false} {[Plan.canvas] 1 false} {[] 0 false}" {
		t.Error(got)
	}
	if days := complete("note", "days/"); len(days.Values) != 100 || days.Total != 120 || !days.HasMore {
		t.Errorf("%+v", days)
	}
}

func TestPromptsNameTheToolsAndQuoteNoNote(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"Work/Plan.md": "zebra", "2027-01-31.md": "zebra"})
	for _, c := range [][4]string{
		{"daily_review", "date", "2027-01-31", `dueBefore \"2027-02-01\"`},
		{"daily_review", "date", "soon", "invalid_argument: "},
		{"weekly_task_review", "folder", "work", `folder \"Work\"`},
		{"weekly_task_review", "folder", "Play", "not_found: "},
		{"weekly_review", "date", "2027-01-31", `date \"2027-01-25\" and until \"2027-01-31\"`},
		{"tidy_vault", "folder", "work", `folder \"Work\"`},
		{"tidy_links", "path", "[[plan]]", `\"Work/Plan.md\"`},
		{"tidy_links", "path", "", "invalid_argument: "},
	} {
		got := answer(v, "prompts/get", vaulttest.Args{"name": c[0], "arguments": vaulttest.Args{c[1]: c[2]}})
		if !strings.Contains(got, c[3]) || strings.Contains(got, "zebra") {
			t.Errorf("%q gives %s", c, got)
		}
	}
}

func TestResourcesAndPromptsNeedTheirTools(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"Plan.md": "zebra"}, func(c *server.Config) {
		c.Profiles = map[string]server.Profile{"p": {Tools: policy.Tools{Deny: []string{"note_read"}}}}
	})
	offered := func(v *vaulttest.Vault) []string {
		return slices.Concat(listedNames(v, "resources/templates/list", "resourceTemplates"), listedNames(v, "prompts/list", "prompts"))
	}
	ann := v.As("ann", "p")
	if got := fmt.Sprint(offered(ann), offered(v)); got != "[canvas tidy_vault weekly_task_review] [canvas note daily_review tidy_links tidy_vault weekly_review weekly_task_review]" {
		t.Error(got)
	}
	for method, params := range map[string]vaulttest.Args{
		"resources/read":      {"uri": "obsidian-vault://note/Plan"},
		"prompts/get":         {"name": "tidy_links", "arguments": vaulttest.Args{"path": "Plan"}},
		"completion/complete": {"ref": vaulttest.Args{"type": "ref/prompt", "name": "tidy_links"}, "argument": vaulttest.Args{"name": "path", "value": "P"}},
	} {
		if result, failure := ann.Request(method, params); failure == "" {
			t.Errorf("%s gives %s", method, result)
		}
	}
}
