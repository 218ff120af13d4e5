package app_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app/apptest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store/storetest"
)

func (r *rig) discovers(client *cli.Client, named, root string) app.Target {
	r.Helper()
	target, err := app.Discover(r.Context(), client, named)
	if err != nil || target.Root != root || target.Name != filepath.Base(root) {
		r.Fatalf("Discover(%q) = %+v, %v; want %s", named, target, err, root)
	}
	return target
}

func (r *rig) cannotDiscover(named, hint string) {
	r.Helper()
	if target, err := app.Discover(r.Context(), r.client, named); err == nil || !strings.Contains(err.Error(), hint) {
		r.Errorf("Discover(%q) = %+v, %v; want an error about %q", named, target, err, hint)
	}
}

func TestDiscover(t *testing.T) {
	r := newRig(t, 0)
	r.obsidian.Install()
	work, closed, plain := folder(t, "Work"), folder(t, "Closed"), folder(t, "Plain")
	r.obsidian.Open(work)
	r.obsidian.Open(closed)
	r.obsidian.Close(closed)

	id := r.discovers(cli.New(cli.Options{}), "", work).ID
	calls := r.calls(func() {
		r.discovers(r.client, "vault", r.dir)
		r.discovers(r.client, "Closed", closed)
		r.discovers(r.client, id, work)
		r.discovers(r.client, plain+"/", plain)
		r.discovers(r.client, "~/.", r.obsidian.Home)
		r.discovers(nil, "", work)
	})
	if len(calls) > 0 {
		t.Errorf("needless calls: %q", calls)
	}
	r.cannotDiscover("Works", `"Closed", "Vault", "Work"`)
	r.cannotDiscover(filepath.Join(plain, "missing"), "does not exist")

	twin := folder(t, "Work")
	r.obsidian.Close(twin)
	r.cannotDiscover("Work", "several vaults")
	r.must(os.Remove(twin))
	r.discovers(r.client, "Work", work)

	r.obsidian.Inject(apptest.Fault{Kind: apptest.Dropped, Times: apptest.Always})
	r.cannotDiscover("", "cannot tell which vault is active")
	r.obsidian.Quit()
	r.discovers(r.client, "", work)
}

// hideRegistry leaves the app reachable, as under a sandbox that keeps its settings elsewhere.
func hideRegistry(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "APPDATA"} {
		t.Setenv(name, t.TempDir())
	}
}

func TestDiscoverWithoutARegistry(t *testing.T) {
	r := newRig(t, 0)
	hideRegistry(t)
	r.discovers(r.client, "VAULT", r.dir)
	target := r.discovers(r.client, "", r.dir)
	if calls := r.calls(func() { r.must(app.New(r.client, target).Probe(t.Context())) }); len(calls) != 1 || calls[0][0] != "eval" {
		t.Errorf("a probe is one script, for the vault in front: %.80q", calls)
	}
	r.obsidian.Quit()
	r.cannotDiscover("", "OBSIDIAN_MCP_VAULT")
	r.cannotDiscover("Vault", "path of its folder")
}

func (r *rig) isOutOfReach() {
	r.Helper()
	ctx := r.Context()
	_, listErr := r.store.List(ctx)
	_, evalErr := r.store.Eval(ctx, "app.vault.create('eval.md', '')")
	for _, err := range []error{
		listErr, evalErr, r.store.Probe(ctx), r.store.Show(ctx, store.Place{Path: "a.md"}),
		r.apply(storetest.Create("b.md", "short")), r.apply(storetest.Replace("a.md", "old", "new")),
	} {
		r.is(err, store.ErrUnavailable)
	}
	r.must(r.store.Settle(ctx, nil))
}

func TestAClosedVaultStaysClosed(t *testing.T) {
	r := newRig(t, 0, "a.md", "old")
	r.obsidian.Install()
	r.obsidian.Open(folder(t, "Other"))
	r.must(r.store.Probe(t.Context()))
	r.obsidian.Close(r.dir)
	if calls := r.calls(r.isOutOfReach); len(calls) > 0 {
		t.Errorf("the registry says that it is closed, yet: %.80q", calls)
	}

	hideRegistry(t)
	r.store = app.New(r.client, app.Target{Name: "Vault", Root: r.dir})
	for _, call := range r.calls(r.isOutOfReach) {
		if strings.HasPrefix(call[0], "vault=") {
			t.Errorf("this would open it: %.80q", call)
		}
	}
	r.obsidian.Open(r.dir)
	r.must(r.store.Probe(t.Context()))
}

func TestAVaultOfTheSameNameIsNeverUsed(t *testing.T) {
	twin := newRig(t, 0, "a.md", "old")
	r := &rig{T: t, dir: folder(t, "Vault"), obsidian: twin.obsidian, client: twin.client}
	r.put("a.md", "old")
	hideRegistry(t)
	r.store = app.New(r.client, app.Target{Name: "Vault", Root: r.dir})
	r.isOutOfReach()

	// Ours is in front, but the name still leads to the one registered first.
	r.obsidian.Open(r.dir)
	for _, first := range []func() error{
		func() error { return r.apply(storetest.Replace("a.md", "old", "new")) },
		func() error { return r.apply(storetest.Create("b.md", "short")) },
		func() error { _, err := r.store.Eval(t.Context(), "app.vault.create('eval.md', '')"); return err },
	} {
		r.store = app.New(r.client, app.Target{Name: "Vault", Root: r.dir})
		r.is(first(), store.ErrUnavailable)
	}

	r.obsidian.Install()
	r.must(r.apply(storetest.Create("b.md", "by id")))
	r.holds("a.md=old b.md=by id")
	twin.holds("a.md=old")
}

func TestAVaultReachedThroughASymlink(t *testing.T) {
	r := newRig(t, 0, "a.md", "old")
	r.obsidian.Install()
	link := filepath.Join(t.TempDir(), "Shortcut")
	storetest.Symlink(t, r.dir, link)
	r.store = app.New(r.client, r.discovers(r.client, link, link))
	r.must(r.store.Probe(t.Context()))
	r.must(r.apply(storetest.Replace("a.md", "old", "new")))
	r.holds("a.md=new")
}
