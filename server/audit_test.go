package server_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

type auditLine struct {
	Transport, Caller, Tool, Outcome, ChangeID string
	Paths                                      []string
	DryRun                                     bool
}

func (l auditLine) String() string {
	text := fmt.Sprintf("%s %s %v", l.Tool, l.Outcome, l.Paths)
	if l.DryRun {
		text += " dry"
	}
	if l.ChangeID != "" {
		text += " changed"
	}
	return text
}

func auditLines(t *testing.T, v *vaulttest.Vault) (lines []auditLine, raw string) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(v.StateDir, "audit.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for text := range strings.Lines(string(data)) {
		var line auditLine
		if err := json.Unmarshal([]byte(text), &line); err != nil {
			t.Fatal(err)
		}
		lines = append(lines, line)
	}
	return lines, string(data)
}

func TestEveryKindOfCallHasOneAuditLineWithoutNoteText(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"A.md": "# H\n#tag zebra\n", "B.md": "[[A]]"}, func(c *server.Config) {
		c.Tools.Deny = []string{"note_delete", "canvas_read", "outlinks_get"}
	})
	call := func(tool, arguments string) [2]string {
		return [2]string{"tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments)}
	}
	for i, c := range []struct {
		request [2]string
		want    string
	}{
		{call("note_read", `{"path":"A"}`), "note_read ok [A]"},
		{call("note_read", `"{\"path\":\"A\"}"`), "note_read ok [A]"},
		{call("note_read", `{"path":".git/A"}`), "note_read denied [.git/A]"},
		{call("note_read", `{"path":"A","heading":"zebra"}`), "note_read not_found [A]"},
		{call("note_read", `{"path":"A","zebra":1}`), "note_read invalid_argument [A]"},
		{call("note_read", `{"path":"zebra\nzebra"}`), "note_read invalid_argument []"},
		{call("note_read", `["zebra"]`), "note_read invalid_argument []"},
		{call("vault_search", `{"query":"zebra"}`), "vault_search ok []"},
		{call("note_append", `{"path":"A","content":"zebra","dryRun":"true"}`), "note_append ok [A A.md] dry"},
		{call("note_append", `{"path":"A.md","content":"zebra"}`), "note_append ok [A.md] changed"},
		{call("tag_rename", `{"from":"tag","to":"zebra"}`), "tag_rename ok [A.md] changed"},
		{call("heading_rename", `{"path":"A.md","heading":"H","name":"zebra"}`), "heading_rename ok [A.md] changed"},
		{call("note_move", `{"path":"A.md","to":".git/"}`), "note_move denied [A.md .git/]"},
		{call("note_move", `{"path":"A.md","to":"C.md"}`), "note_move ok [A.md C.md B.md] changed"},
		{call("file_import", `{"sourcePath":"https://example.com/?key=zebra","path":"x"}`), "file_import invalid_argument [x]"},
		{call("batch_apply", `{"operations":"[{\"tool\":\"note_create\",\"arguments\":{\"name\":\".x\",\"content\":\"zebra\"}}]"}`), "batch_apply denied [.x]"},
		{call("note_delete", `{"path":"B","dryRun":true}`), "note_delete denied [B] dry"},
		{call("no_such_tool", `{"content":"zebra"}`), "no_such_tool not_found []"},
		{[2]string{"tools/call", `{"name":7}`}, " invalid_argument []"},
		{[2]string{"resources/read", `{"uri":"obsidian-vault://note/C"}`}, "resources/read ok [C]"},
		{[2]string{"resources/read", `{"uri":"obsidian-vault://note/Absent"}`}, "resources/read not_found [Absent]"},
		{[2]string{"resources/read", `{"uri":"obsidian-vault://canvas/Map"}`}, "resources/read denied [Map]"},
		{[2]string{"resources/read", `{"uri":"other://zebra"}`}, "resources/read not_found []"},
		{[2]string{"prompts/get", `{"name":"daily_review"}`}, "prompts/get ok []"},
		{[2]string{"prompts/get", `{"name":"tidy_links","arguments":{"path":"B"}}`}, "prompts/get not_found []"},
		{[2]string{"completion/complete", `{"ref":{"type":"ref/prompt","name":"tidy_links"},"argument":{"name":"path","value":"zebra"}}`}, "completion/complete ok []"},
	} {
		v.Request(c.request[0], json.RawMessage(c.request[1]))
		lines, raw := auditLines(t, v)
		if last := lines[len(lines)-1]; len(lines) != i+1 || last.String() != c.want || last.Caller != "local" || last.Transport != "stdio" {
			t.Fatalf("%s: line %d is %q, want line %d to be %q", c.request, len(lines), last, i+1, c.want)
		}
		if strings.Contains(raw, "zebra") {
			t.Fatalf("%s put its text in the log", c.request)
		}
	}
}

func TestARemoteChangeIsLoggedBeforeItIsMade(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"A.md": "a"})
	ann := v.As("ann", "")
	ann.Call("note_append", `{"path":"A.md","content":"x","dryRun":true}`)
	ann.Call("note_append", `{"path":"A.md","content":"x"}`)
	lines, _ := auditLines(t, v)
	want := []string{"note_append ok [A.md] dry", "note_append started [A.md]", "note_append ok [A.md] changed"}
	if !slices.EqualFunc(lines, want, func(line auditLine, want string) bool {
		return line.String() == want && line.Caller == "ann" && line.Transport == policy.TransportHTTP
	}) {
		t.Errorf("got %q", lines)
	}

	v.Config.Audit.Path = filepath.Join(v.StateDir, "audit.jsonl", "below a file")
	v.Restart()
	v.As("ann", "").Fail("note_append", `{"path":"A","content":"x"}`, "internal", "audit log")
	v.Call("note_append", `{"path":"A","content":"x"}`)
}
