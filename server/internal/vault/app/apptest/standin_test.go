package apptest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// The stand-in is only worth testing against while it keeps the real CLI's traps.
func TestTheStandInIsAwkward(t *testing.T) {
	first, second := filepath.Join(t.TempDir(), "First"), filepath.Join(t.TempDir(), "Second")
	a := Start(t, first)
	a.check(os.Mkdir(first, 0o755))
	a.check(os.Mkdir(second, 0o755))
	a.Close(second)
	for _, c := range []struct{ args, want string }{
		{`create|path=a.md|content=\nabla \\t|vault=Second`, "Created: a.md"},
		{`read|path=a.md`, "\nabla \\\t"},
		{`create|path=a.md|content=[[a]]`, "Created: a 1.md"},
		{`create|path=x.excalidraw|contnet=lost`, "Created: x.md"},
		{`create|path=x.md|content=new|overwrite=false`, "Overwrote: x.md"},
		{`read|path=missing.md`, `Error: File "missing.md" not found.`},
		{`open|path=x.md`, "Opened: x.md"},
		{`delete|path=`, "Moved to trash: x.md"},
		{`eval|code=window.kept = 'state'`, "=> state"},
		{`eval|code=console.log('noise'); Promise.resolve(kept)`, "noise\n=> state"},
		{`eval|code=throw new Error('x')`, "Error: x"},
		{`vault=Third|vault`, "Vault not found."},
		{`vault=second|vault|info=name`, `Error: Command "vault" not found. It may require a plugin to be enabled.`},
		{`vault|info=name`, "Second"},
	} {
		if got := a.Run(strings.Split(c.args, "|")...); got != c.want+"\n" {
			t.Errorf("%s: got %q, want %q", c.args, got, c.want)
		}
	}

	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	if output, _ := exec.CommandContext(ctx, a.Binary, "vault=First", "move", "path=a.md", "to=b.md").Output(); ctx.Err() == nil {
		t.Errorf("moving a linked file answered %q", output)
	}

	a.Run("eval", "code="+strings.Repeat("1", 4096))
	if output, err := exec.Command(a.Binary, "version").CombinedOutput(); err == nil {
		t.Errorf("the app survived a long command: %q", output)
	}
	a.Launch()
	if got := a.Run("vault=First", "eval", "code=window.kept"); got != "(no output)\n" {
		t.Errorf("after a restart: %q", got)
	}
}
