package tools_test

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func TestAutocommitTakesOnlyTheFilesOfAChange(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	files := vaulttest.Files{"a.md": "A", "n.md": "[[a]]", "staged.md": "1", "edited.md": "1", "p/x.md": "x", ".gitignore": "ignored.md\n"}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		git := func(args ...string) string {
			t.Helper()
			output, err := exec.CommandContext(t.Context(), "git", append([]string{"-C", v.Dir}, args...)...).CombinedOutput()
			if err != nil {
				t.Fatalf("git %q: %v: %s", args, err, output)
			}
			return strings.Join(strings.Fields(string(output)), " ")
		}
		wantCommit := func(tool, args, want string) {
			t.Helper()
			v.Call(tool, args).Want("warnings", "[]")
			if got := git("show", "--format=%s", "--name-status", "--no-renames"); got != want {
				t.Fatalf("the last commit is %q, want %q", got, want)
			}
		}
		wantWarning(v, v.Call("note_append", `{"path":"a","content":"no repository yet"}`), "git could not commit")
		git("init", "--quiet")
		git("config", "user.name", "Test")
		git("config", "user.email", "test@example.com")
		git("add", ".")
		git("commit", "--quiet", "--message=Start")
		v.Write("staged.md", "2")
		git("add", "staged.md")
		v.Write("edited.md", "2")

		const renamed = `note_rename: "--all.md" and 2 more A --all.md D a.md M n.md`
		wantCommit("note_rename", `{"path":"a","name":"--all"}`, renamed)
		wantCommit("note_append", `{"path":"n","content":"x","dryRun":true}`, renamed)
		wantCommit("batch_apply", batchOf(`note_create {"path":"ignored"}`, `note_create {"path":"z"}`), `batch_apply: "z.md" A z.md`)
		wantCommit("note_delete", `{"path":"z"}`, `note_delete: "z.md" D z.md`)
		if runtime.GOOS == "linux" { // elsewhere git ignores case, and * is no name
			wantCommit("note_create", `{"path":"*"}`, `note_create: "*.md" A *.md`)
			wantCommit("file_rename", `{"path":"p","name":"P"}`, `file_rename: "P/x.md" and 1 more A P/x.md D p/x.md`)
		}
		if got := git("status", "--porcelain"); got != "M edited.md M staged.md ?? .trash/" {
			t.Fatalf("git status is %q", got)
		}
	}, func(c *server.Config) { c.Git.Autocommit = true })
}
