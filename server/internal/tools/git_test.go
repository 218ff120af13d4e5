package tools_test

import (
	"os"
	"os/exec"
	"path/filepath"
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
		if runtime.GOOS != "windows" { // where * is no name
			wantCommit("note_create", `{"path":"*"}`, `note_create: "*.md" A *.md`)
		}
		subject := `file_rename: "P/x.md" and 1 more`
		if git("config", "--default=false", "core.ignoreCase") == "true" {
			subject = `file_rename: "P/x.md"` // the two names are one file
		}
		wantCommit("file_rename", `{"path":"p","name":"P"}`, subject+" A P/x.md D p/x.md")
		if got := git("status", "--porcelain"); got != "M edited.md M staged.md ?? .trash/" {
			t.Fatalf("git status is %q", got)
		}
	}, func(c *server.Config) { c.Git.Autocommit = true })
}

// inRepository commits the vault as it is, and returns a way to run git in it.
func inRepository(t *testing.T, v *vaulttest.Vault) (git func(args ...string) string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	git = func(args ...string) string {
		t.Helper()
		output, err := exec.CommandContext(t.Context(), "git", append([]string{"-C", v.Dir}, args...)...).CombinedOutput()
		if err != nil {
			t.Fatalf("git %q: %v: %s", args, err, output)
		}
		return strings.Join(strings.Fields(string(output)), " ")
	}
	git("init", "--quiet")
	git("config", "user.name", "Test")
	git("config", "user.email", "test@example.com")
	git("add", ".")
	git("commit", "--quiet", "--message=Start")
	return git
}

func autocommit(c *server.Config) { c.Git.Autocommit = true }

func TestWhatGitIgnoredStaysOutOfItAfterAMove(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{
		".gitignore": "Diary/\n", "Diary/day.md": "SECRET", "d/.gitignore": "private.md\n", "d/private.md": "SECRET", "d/a.md": "a",
	}, autocommit)
	git := inRepository(t, v)
	v.Call("file_rename", `{"path":"d","name":"e"}`).Want("warnings", "[]")
	v.Call("note_append", `{"path":"e/private","content":"x"}`)
	if got := git("status", "--porcelain"); got != "" {
		t.Fatalf("git status is %q", got)
	}
	wantWarning(v, v.Call("file_rename", `{"path":"Diary","name":"Days"}`), "Days/day.md")
	v.Restart()
	v.Call("note_append", `{"path":"Days/day","content":"x"}`)
	v.Call("batch_apply", batchOf("Days/day > day", "e/private > private"))
	v.Call("change_undo", undoOf(v.Call("note_delete", `{"path":"private"}`)))
	v.Call("note_append", `{"path":"day","content":"x"}`)
	if got := git("ls-tree", "-r", "--name-only", "HEAD"); got != ".gitignore e/.gitignore e/a.md" || git("log", "--oneline", "-SSECRET") != "" {
		t.Fatalf("git holds %q", got)
	}
	v.Want(".git/obsidian-cli-mcp-private", "version 1\nDays/day.md\x00day.md\x00private.md\x00")

	git("add", "day.md")
	v.Call("note_append", `{"path":"day","content":"shared"}`)
	if got := git("show", "--format=", "--name-status"); got != "A day.md" {
		t.Fatalf("once the note was added, the commit is %q", got)
	}
}

func TestGitFollowsAChangeOfLetterCase(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"plan.md": "p", "out.md": "o", "work/a.md": "a", "staged.md": "1"}, autocommit)
	git := inRepository(t, v)
	git("config", "core.ignoreCase", "true")
	v.Write("staged.md", "2")
	git("add", "staged.md")
	if err := os.Rename(filepath.Join(v.Dir, "out.md"), filepath.Join(v.Dir, "Out.md")); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{
		{"note_rename", `{"path":"plan","name":"Plan"}`, "A Plan.md D plan.md"},
		{"note_append", `{"path":"Plan","content":"x"}`, "M Plan.md"},
		{"note_append", `{"path":"Out","content":"x"}`, "A Out.md D out.md"},
		{"file_rename", `{"path":"work","name":"Work"}`, "A Work/a.md D work/a.md"},
		{"note_append", `{"path":"Work/a","content":"x"}`, "M Work/a.md"},
		{"note_create", `{"path":"Work/b"}`, "A Work/b.md"},
	} {
		v.Call(c[0], c[1]).Want("warnings", "[]")
		if got := git("show", "--format=", "--name-status", "--no-renames"); got != c[2] {
			t.Fatalf("after %s %s the last commit is %q, want %q", c[0], c[1], got, c[2])
		}
	}
	if got := git("status", "--porcelain"); got != "M staged.md" || git("diff", "--name-only") != "" {
		t.Fatalf("git status is %q", got)
	}
}

func TestAChangeOfLetterCaseIsUndoneAtOnce(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"plan.md": "p"}
	vaulttest.Each(t, files, func(_ *testing.T, v *vaulttest.Vault) {
		renamed := v.Call("note_rename", `{"path":"plan","name":"Plan"}`)
		v.Call("note_read", `{"path":"plan.md"}`).Want("path", "Plan.md")
		v.Call("change_undo", undoOf(renamed))
		v.Call("change_undo", undoOf(v.Call("note_rename", `{"path":"plan","name":"PLAN"}`)))
		v.WantFiles(files)
	})
}
