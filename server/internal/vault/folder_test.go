//go:build unix

package vault_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

const attribute = "user.colour"

// privateFolder returns a vault with a folder of this name that holds all that a folder can.
func privateFolder(name string) vaulttest.Files {
	return vaulttest.Files{
		name + "/a.md": "[[" + name + "/sub/b]]", name + "/sub/b.md": "b", name + "/empty/": "", "n.md": "[[" + name + "/a]]",
		name + "/.gitignore": "a.md\n", name + "/sub/.tool/state": "s",
	}
}

// guardFolder gives the folder modes and, where the disk has them, an attribute. It returns what describeFolder does.
func guardFolder(v *vaulttest.Vault, name string) string {
	v.T.Helper()
	for folder, mode := range map[string]fs.FileMode{name: 0o700, name + "/sub": 0o750, name + "/empty": 0o711} {
		if err := os.Chmod(filepath.Join(v.Dir, folder), mode); err != nil {
			v.T.Fatalf("%v", err)
		}
	}
	if v.App == nil { // Node cannot reach them
		_ = unix.Setxattr(filepath.Join(v.Dir, name), attribute, []byte("red"), 0)
	}
	return describeFolder(v, name)
}

func describeFolder(v *vaulttest.Vault, name string) (description string) {
	for _, folder := range []string{name, name + "/sub", name + "/empty"} {
		value := make([]byte, 8)
		size, _ := unix.Getxattr(filepath.Join(v.Dir, folder), attribute, value)
		if info, err := os.Stat(filepath.Join(v.Dir, folder)); err == nil {
			description += fmt.Sprintf("%v %s; ", info.Mode(), value[:max(size, 0)])
		}
	}
	return description
}

func wantFolder(v *vaulttest.Vault, name, description string) {
	v.T.Helper()
	v.WantFiles(privateFolder(name))
	if got := describeFolder(v, name); got != description {
		v.T.Fatalf("%s is %q, want %q", name, got, description)
	}
}

func batchOfMoves(pairs ...string) vaulttest.Args {
	var operations []vaulttest.Args
	for i := 0; i < len(pairs); i += 2 {
		operations = append(operations, vaulttest.Args{"tool": "file_move", "arguments": vaulttest.Args{"path": pairs[i], "to": pairs[i+1]}})
	}
	return vaulttest.Args{"operations": operations}
}

func TestAFolderTakesItsModeAttributesAndDotFilesAlong(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, privateFolder("old"), func(_ *testing.T, v *vaulttest.Vault) {
		description := guardFolder(v, "old")
		moved := v.Call("batch_apply", batchOfMoves("old", "between", "between", "new"))
		wantFolder(v, "new", description)
		undone := v.Call("change_undo", undoOf(moved))
		wantFolder(v, "old", description)
		if v.App == nil {
			v.Call("change_undo", undoOf(undone))
			wantFolder(v, "new", description)
		}
	})
}

func TestAKillAtEachStepOfMovingAFolderIsRolledBack(t *testing.T) {
	t.Parallel()
	for step := 0; ; step++ {
		s := newScene(t, privateFolder("old"))
		description := guardFolder(s.Vault, "old")
		if !s.killedAt(step, "old", "far/new") {
			if step < 12 {
				t.Fatalf("the move took only %d steps", step)
			}
			return
		}
		s.killedAt(step/2, "old", "far/new") // this one dies in the recovery, or early in its own move
		s.wantHistory(s.open(nil))
		wantFolder(s.Vault, "old", description)
	}
}

func TestDotFilesFollowTheirOwnFolderThroughABatch(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"a/1.md": "1", "a/.x": "of a", "b/2.md": "2", "b/.x": "of b"}
	v := vaulttest.New(t, "files", files)
	v.Fail("batch_apply", batchOfMoves("a", "t", "b", "a", "t", "b"), "invalid_argument", "separate calls")
	moved := v.Call("batch_apply", batchOfMoves("a", "c", "b", "a"))
	v.WantFiles(vaulttest.Files{"c/1.md": "1", "c/.x": "of a", "a/2.md": "2", "a/.x": "of b"})
	v.Call("change_undo", undoOf(moved))
	v.WantFiles(files)
}

func TestTheServersOwnFilesAndWhatRulesHideStayBehind(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"d/a.md": "a", "d/.x": "x", "d/.logs/audit.jsonl.1": "old"}
	v := vaulttest.New(t, "files", files)
	v.Config.Audit.Path = filepath.Join(v.Dir, "d", ".logs", "audit.jsonl")
	v.Restart()
	v.Call("file_rename", `{"path":"d","name":"e"}`)
	v.Want("e/.x", "x")
	v.Want("d/.logs/audit.jsonl.1", "old")

	ruled := vaulttest.New(t, "files", files, func(c *server.Config) { c.Paths.Deny = []string{"Secret"} })
	ruled.Call("file_rename", `{"path":"d","name":"e"}`)
	ruled.WantFiles(vaulttest.Files{"e/a.md": "a", "d/.x": "x", "d/.logs/audit.jsonl.1": "old"})
}
