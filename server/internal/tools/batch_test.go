package tools_test

import (
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

// batchOf builds batch_apply's arguments from lines of "tool {arguments}" or "from > to".
func batchOf(lines ...string) string {
	var operations []string
	for _, line := range lines {
		if from, to, isMove := strings.Cut(line, " > "); isMove {
			line = `file_move {"path":"` + from + `","to":"` + to + `"}`
		}
		tool, arguments, _ := strings.Cut(line, " ")
		operations = append(operations, `{"tool":"`+tool+`","arguments":`+arguments+`}`)
	}
	return `{"operations":[` + strings.Join(operations, ",") + `]}`
}

func TestEachOperationOfABatchSeesThoseBeforeIt(t *testing.T) {
	t.Parallel()
	type files = vaulttest.Files
	const tool = "batch_apply"
	runFileCases(t, []fileCase{
		{
			"a chain", tool, batchOf("b > c", "a > b"), files{"a.md": "A", "b.md": "B", "n.md": "[[a]] [[b]]"},
			files{"a.md": noFile, "b.md": "A", "c.md": "B", "n.md": "[[b]] [[c]]"},
		},
		{"a chain of duplicates", tool, batchOf("b.png > c", "a.png > b"), files{"a.png": "i", "b.png": "i"}, files{"a.png": noFile, "c.png": "i"}},
		{
			"a swap", tool, batchOf("a > t", "b > a", "t > b"), files{"a.md": "A [[b]]", "b.md": "B", "n.md": "[[a]]"},
			files{"a.md": "B", "b.md": "A [[a]]", "n.md": "[[b]]"},
		},
		{
			"create, link, move and edit", tool,
			batchOf(`note_create {"path":"x/a","content":"A"}`, `note_append {"path":"n","content":"[[a]]"}`, "X/a > x/b", `note_append {"path":"x/b","content":"more"}`),
			files{"n.md": "n"}, files{"x/b.md": "A\nmore", "n.md": "n\n[[b]]"},
		},
		{
			"edit, delete and create again", tool, batchOf(`note_append {"path":"a","content":"2"}`, `note_delete {"path":"a"}`, `note_create {"path":"a","content":"1"}`),
			files{"a.md": "1"}, files{".trash/a.md": "1\n2"},
		},
		{
			"two of one name to the trash", tool, batchOf(`note_delete {"path":"a"}`, `note_delete {"path":"x/a"}`), files{"a.md": "1", "x/a.md": "2"},
			files{"a.md": noFile, "x/a.md": noFile, "x/": "", ".trash/a.md": "1", ".trash/a 1.md": "2"},
		},
		{"a folder twice", tool, batchOf("p > q", "q > r"), files{"p/s/a.md": "A"}, files{"p/s/a.md": noFile, "r/s/a.md": "A"}},
		{
			"a folder in the place of another", tool, batchOf("q > r", "p > q"), files{"p/a.md": "P", "q/a.md": "Q", "q/s/": ""},
			files{"p/a.md": noFile, "q/s/": noFile, "q/a.md": "P", "r/a.md": "Q", "r/s/": ""},
		},
	})
}

func TestABatchIsRefusedWhole(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"a.md": "A", "1.png": "1", "2.png": "2", "p/x.md": ""}, func(_ *testing.T, v *vaulttest.Vault) {
		const edit = `note_append {"path":"a","content":"x"}`
		for _, c := range [][3]string{
			{batchOf(), "invalid_argument", "empty"},
			{batchOf(strings.Split(strings.Repeat(edit+"\n", 500)+edit, "\n")...), "too_large", "500"},
			{batchOf("a > b", edit), "not_found", "operation 2"},
			{batchOf(edit, `note_append {"path":"a","content":"x","ifRevision":"0"}`), "conflict", "operation 2"},
			{batchOf(edit, `note_append {"path":"a","content":"x","dryRun":true}`), "invalid_argument", "dryRun"},
			{batchOf(edit, `note_append {"path":"a"}`), "invalid_argument", "content"},
			{batchOf(edit, `note_read {"path":"a"}`), "invalid_argument", "by itself"},
			{batchOf(edit, `change_undo {"changeId":"1"}`), "invalid_argument", "by itself"},
			{batchOf(edit, `note_delete {"path":"a"}`), "denied", "no such tool"},
			{batchOf(edit, `file_delete {"path":"a"}`), "invalid_argument", "confirm"},
			{batchOf(edit, "a > .obsidian/a"), "denied", ".obsidian"},
			{batchOf("p > P"), "invalid_argument", "of its own"},
			{batchOf("1.png > t", "2.png > 1", "t.png > 2"), "invalid_argument", "separate calls"},
		} {
			v.Fail("batch_apply", c[0], c[1], c[2])
		}
		v.Call("batch_apply", batchOf("p > q", "q > p", "a > b", "b > a")).Want("changeId").Want("changes", "[]")
	}, func(c *server.Config) { c.Tools.Deny = []string{"note_delete"} })
}
