package server_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

const gardenNote = "See [[Inbox/Idea 1]] and [idea](../Inbox/Idea%202.md).\n\n- [ ] Order timber 📅 2020-03-01\n- [ ] Harvest 📅 2999-09-01\n- [x] Measure 📅 2020-02-01\n"

// recipe is the calls under one heading of docs/recipes.md, and a client to make them.
type recipe struct {
	*testing.T
	ctx    context.Context
	client *client.Client
	calls  [][]string // the whole match, the tool, its arguments
	bytes  int        // of the results so far
}

func eachRecipe(t *testing.T, heading string, test func(r *recipe, v *vaulttest.Vault), more ...vaulttest.Files) {
	t.Parallel()
	page, err := os.ReadFile("../docs/recipes.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "## "+heading)
	section, _, _ = strings.Cut(section, "\n## ")
	calls := regexp.MustCompile(`(?m)^(\w+) (\{.*(?:\n[ \]].*)*)`).FindAllStringSubmatch(section, -1)
	if len(calls) == 0 || len(calls) > 3 {
		t.Fatalf("the recipe has %d calls, want 1 to 3", len(calls))
	}
	files := vaulttest.Files{
		"Projects/Garden.md":       gardenNote,
		"Templates/Week.md":        "---\ntags: [week]\n---\n# {{title}}\nFrom {{date:D MMMM}}\n",
		".obsidian/templates.json": `{"folder": "Templates"}`,
	}
	for _, added := range more {
		maps.Copy(files, added)
	}
	for n := 1; n <= 10; n++ {
		files[fmt.Sprintf("Inbox/Idea %d.md", n)] = "---\nzip: 01234 # kept\n---\nAn idea.\n"
	}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		r := &recipe{T: t, ctx: policy.WithCaller(t.Context(), v.Caller), calls: calls}
		var err error
		if r.client, err = client.NewInProcessClient(v.Server.MCP()); err == nil {
			_, err = r.client.Initialize(r.ctx, mcp.InitializeRequest{})
		}
		if err != nil {
			t.Fatal(err)
		}
		defer r.client.Close()
		test(r, v)
		if len(r.calls) > 0 {
			t.Errorf("%s was not run", r.calls[0][1])
		}
	})
}

// next makes the recipe's next call, with its arguments changed by the old and new pairs.
func (r *recipe) next(replacements ...string) vaulttest.Result {
	r.Helper()
	tool, arguments := r.calls[0][1], strings.NewReplacer(replacements...).Replace(r.calls[0][2])
	r.calls = r.calls[1:]
	result, err := r.client.CallTool(r.ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}})
	if err != nil || result.IsError {
		r.Fatalf("%s %s: %v %v", tool, arguments, result, err)
	}
	text := mcp.GetTextFromContent(result.Content[0])
	r.bytes += len(text)
	return vaulttest.NewResult(r, text)
}

func TestRecipeReviewOverdueTasks(t *testing.T) {
	eachRecipe(t, "Review overdue tasks", func(r *recipe, v *vaulttest.Vault) {
		r.next().Want("tasks.*.text", "Order timber").Want("tasks.*.line", "3")
		r.next()
		v.Call("tasks_list", `{"status":"todo"}`).Want("tasks.*.text", "Harvest")
	})
}

func TestRecipeFileTheInbox(t *testing.T) {
	eachRecipe(t, "File the inbox", func(r *recipe, v *vaulttest.Vault) {
		before := v.Snapshot()
		inbox := r.next().Want("total", "10").All("notes.*.path")
		_, pair, _ := strings.Cut(strings.TrimSuffix(r.calls[0][2], "]}"), "[")
		var operations []string
		for _, path := range inbox {
			operations = append(operations, strings.ReplaceAll(pair, "Inbox/Idea 1.md", path))
		}
		filed := r.next(pair, strings.Join(operations, ","))
		for _, path := range inbox {
			v.Want(strings.Replace(path, "Inbox", "Resources", 1), "---\nzip: 01234 # kept\nstatus: filed\n---\nAn idea.\n")
		}
		v.Call("outlinks_get", `{"path":"Garden"}`).Want("links.*.path", "Resources/Idea 1.md", "Resources/Idea 2.md")
		v.Call("change_undo", vaulttest.Args{"changeId": filed.Get("changeId")})
		v.WantFiles(before)
	})
}

func TestRecipeStartTheWeek(t *testing.T) {
	eachRecipe(t, "Start this week", func(r *recipe, v *vaulttest.Vault) {
		r.next()
		v.Want("Weekly/2027-W01.md", "---\ntags: [week]\nfocus: garden\n---\n# 2027-W01\nFrom 4 January\n")
	})
}

func TestRecipeNeighboursToCanvas(t *testing.T) {
	eachRecipe(t, "Turn a note's neighbours", func(r *recipe, v *vaulttest.Vault) {
		r.next().Want("nodes.*.path", "Inbox/Idea 1.md", "Inbox/Idea 2.md")
		r.next()
		var board struct {
			Nodes []struct{ X, Y, Width, Height int }
		}
		v.Call("canvas_read", `{"path":"Garden map"}`).Want("problems.*").Decode(&board)
		if a, b, c := board.Nodes[0], board.Nodes[1], board.Nodes[2]; b.X < a.X+a.Width || c.X != b.X || max(b.Y-c.Y, c.Y-b.Y) < b.Height {
			r.Errorf("the neighbours do not stand in a column beside the note: %+v", board.Nodes)
		}
	})
}

func TestRecipeTakeBackAnEdit(t *testing.T) {
	eachRecipe(t, "Take back a bad edit", func(r *recipe, v *vaulttest.Vault) {
		v.Call("note_replace", `{"path":"Projects/Garden","find":"timber","content":"tinder"}`)
		if diff := r.next().Get("diff"); !strings.Contains(diff, "\n+- [ ] Order tinder") {
			r.Errorf("the diff does not show the edit: %s", diff)
		}
		id := r.next().Get("changes.0.id")
		r.next(`"ID"`, `"`+id+`"`)
		v.Want("Projects/Garden.md", gardenNote)
	})
}
