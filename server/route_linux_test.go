package server_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
)

// The real vault is in place only while the CLI runs. At all other times a
// decoy stands there, and the kernel reports whoever opens anything in it.
func TestTheCLIBackendOpensNoVaultFile(t *testing.T) {
	d := newDesk(t)
	d.obsidian.Install() // a script is run only beside a living app
	d.put(".obsidian/app.json", "{}")
	hidden := d.dir + ".real"
	d.must(os.Rename(d.dir, hidden))
	d.put("Plan.md", "decoy")
	d.put(".obsidian/app.json", "{}")
	wrapper := filepath.Join(t.TempDir(), "obsidian")
	d.must(os.WriteFile(wrapper, fmt.Appendf(nil, `#!/bin/sh
vault='%s'
mv "$vault" "$vault.decoy" && mv "$vault.real" "$vault" && answer=$('%s' "$@")
mv "$vault" "$vault.real" && mv "$vault.decoy" "$vault"
printf '%%s\n' "$answer"
`, d.dir, d.obsidian.Binary), 0o700))
	events, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err == nil {
		defer unix.Close(events)
		_, err = unix.InotifyAddWatch(events, d.dir, unix.IN_OPEN|unix.IN_CREATE|unix.IN_DELETE|unix.IN_MOVE)
	}
	if err != nil {
		t.Skip("cannot watch the folder:", err)
	}

	config := server.DefaultConfig()
	config.Backend, config.Vault, config.Obsidian.Binary = "cli", d.dir, wrapper
	d.start(config)
	if hits := d.call("vault_search", routeArgs{"query": "meeting"}).Results; len(hits) != 1 {
		t.Errorf("found %v", hits)
	}
	d.appendsVia("cli", "[[New]]")
	d.call("note_create", routeArgs{"name": "New", "content": "new"})
	d.call("note_rename", routeArgs{"path": "New", "name": "Newer"})
	d.call("note_delete", routeArgs{"path": "Newer"})
	if read := d.call("note_read", routeArgs{"path": "Plan"}).Content; read != plan+"[[Newer]]\n" {
		t.Errorf("read %q", read)
	}
	d.must(d.server.Close())

	seen := make([]byte, 4096)
	if n, err := unix.Read(events, seen); !errors.Is(err, unix.EAGAIN) {
		t.Errorf("the server touched the vault's folder: %q, %v", seen[:max(n, 0)], err)
	}
}
