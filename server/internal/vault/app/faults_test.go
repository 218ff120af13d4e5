package app_test

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app/apptest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store/storetest"
)

// A group gives each of its subtests a rig with a timeout that can be waited out.
type group struct {
	t *testing.T
	apptest.Group
}

func (g *group) run(name string, test func(r *rig)) {
	g.Run(g.t, name, func(t *testing.T) { test(newRig(t, apptest.Brief, "a.md", "old")) })
}

const untouched = "a.md=old"

// everyWrite holds a step for each way of writing, with the vault that it leaves.
var everyWrite = map[string]struct {
	step  store.Step
	after string
}{
	"create command": {storetest.Create("b.md", "new"), "a.md=old b.md=new"},
	"create":         {storetest.Create("b.md", `\new`), `a.md=old b.md=\new`},
	"replace text":   {storetest.Replace("a.md", "old", "newer"), "a.md=newer"},
	"replace bytes":  {storetest.Replace("a.md", "old", "newer\xff"), "a.md=newer\xff"},
	"move":           {storetest.Move("a.md", "b.md", "old"), "b.md=old"},
	"change of case": {storetest.Move("a.md", "A.md", "old"), "A.md=old"},
	"remove":         {storetest.Remove("a.md", "old"), ""},
	"make folder":    {store.Step{Op: store.MakeFolder, Path: "b"}, "a.md=old b/"},
}

func TestNoFaultRepeatsAWrite(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		kind    apptest.Kind
		err     error
		applied bool
	}{
		{apptest.Banner, nil, true},
		{apptest.Lost, nil, true},
		{apptest.Empty, nil, true},
		{apptest.Dropped, store.ErrNoAnswer, false},
		{apptest.Late, store.ErrNoAnswer, false},
		{apptest.Disabled, store.ErrUnavailable, false},
		{apptest.ReadOnly, fs.ErrPermission, false},
		{apptest.QuitBefore, store.ErrOutcomeUnknown, false},
		{apptest.QuitAfter, store.ErrOutcomeUnknown, true},
	} {
		t.Run(string(c.kind), func(t *testing.T) {
			t.Parallel()
			g := group{t: t}
			defer g.Wait()
			for name, write := range everyWrite {
				g.run(name, func(r *rig) {
					want := c.err
					unfenced := name == "create command" && (c.kind == apptest.Dropped || c.kind == apptest.Late)
					if unfenced {
						want = store.ErrOutcomeUnknown
					}
					r.obsidian.Inject(apptest.Fault{Kind: c.kind, Writes: true})
					r.is(r.apply(write.step), want)
					if c.kind == apptest.Late && !unfenced {
						r.obsidian.Heal()
					}
					r.holds(map[bool]string{true: write.after, false: untouched}[c.applied])
					if writes := len(r.obsidian.Writes()); writes != 1 {
						r.Errorf("the write was issued %d times", writes)
					}
				})
			}
		})
	}
}

func TestFaults(t *testing.T) {
	t.Parallel()
	g := group{t: t}
	defer g.Wait()
	edit := everyWrite["replace text"].step
	read := func(r *rig) error {
		found, err := r.store.Find(r.Context(), "a.md", store.Want{Bytes: 10})
		if err == nil && string(found.Data) != "old" {
			r.Errorf("read %q", found.Data)
		}
		return err
	}

	for _, kind := range []apptest.Kind{apptest.Cold, apptest.Lost, apptest.Empty, apptest.Hang, apptest.Banner} {
		g.run("a read outlasts "+string(kind), func(r *rig) {
			r.obsidian.Inject(apptest.Fault{Kind: kind})
			r.must(read(r))
		})
		g.run("a long write outlasts "+string(kind)+" among its pieces", func(r *rig) {
			text := storetest.Prose(30_000)
			r.obsidian.Inject(apptest.Fault{Kind: kind, Skip: 1})
			r.must(r.apply(storetest.Replace("a.md", "old", text)))
			r.holds("a.md=" + text)
		})
	}
	for _, name := range []string{"create command", "replace text"} {
		g.run("a cold start delays "+name, func(r *rig) {
			r.obsidian.Inject(apptest.Fault{Kind: apptest.Cold, Writes: true, Times: 2})
			r.must(r.apply(everyWrite[name].step))
			r.holds(everyWrite[name].after)
		})
	}
	for _, name := range []string{"create command", "create", "replace text", "replace bytes"} {
		g.run("a full disk leaves no torn file after "+name, func(r *rig) {
			r.obsidian.Inject(apptest.Fault{Kind: apptest.DiskFull, Writes: true})
			err := r.apply(everyWrite[name].step)
			if err == nil || errors.Is(err, store.ErrOutcomeUnknown) || !strings.Contains(err.Error(), "ENOSPC") || strings.Contains(err.Error(), r.dir) {
				r.Errorf("got %v, want the cause without the vault's path", err)
			}
			r.holds(untouched)
		})
	}
	g.run("a disk that stays full leaves the outcome unknown", func(r *rig) {
		r.obsidian.Inject(apptest.Fault{Kind: apptest.DiskFull, Writes: true, Times: apptest.Always})
		r.is(r.apply(edit), store.ErrOutcomeUnknown)
	})
	g.run("a lost race to create is undone", func(r *rig) {
		r.obsidian.Inject(apptest.Fault{Kind: apptest.Race, Writes: true})
		r.is(r.apply(storetest.Create("b.md", "mine")), store.ErrExists)
		r.holds("a.md=old b.md=the rival's text")
	})
	g.run("pieces lost in a reload are never written", func(r *rig) {
		r.obsidian.Inject(apptest.Fault{Kind: apptest.Reload, Skip: 1})
		r.is(r.apply(storetest.Replace("a.md", "old", storetest.Prose(30_000))), store.ErrNoAnswer)
		r.holds(untouched)
	})
	g.run("a hung app fails a probe", func(r *rig) {
		r.obsidian.Inject(apptest.Fault{Kind: apptest.Hang, Times: apptest.Always})
		r.is(r.store.Probe(r.Context()), store.ErrNoAnswer)
	})
	g.run("a hung app fails a read, until it recovers", func(r *rig) {
		r.obsidian.Inject(apptest.Fault{Kind: apptest.Hang, Times: apptest.Always})
		r.is(read(r), store.ErrNoAnswer)
		r.obsidian.Heal()
		poll := time.Tick(50 * time.Millisecond)
		for giveUp := time.Now().Add(time.Minute); read(r) != nil && time.Now().Before(giveUp); {
			<-poll
		}
		r.must(read(r))
	})
	g.run("the deadline alone stops a write to a hung app", func(r *rig) {
		r.obsidian.Inject(apptest.Fault{Kind: apptest.Late, Writes: true})
		r.obsidian.Inject(apptest.Fault{Kind: apptest.Dropped, Times: apptest.Always})
		r.is(r.apply(edit), store.ErrOutcomeUnknown)
		r.obsidian.Heal()
		r.holds(untouched)
	})
	g.run("an edit while the reply is lost leaves the outcome unknown", func(r *rig) {
		r.obsidian.Inject(apptest.Fault{Kind: apptest.Hang, Writes: true})
		r.put("a.md", "a person's")
		r.is(r.apply(edit), store.ErrOutcomeUnknown)
	})
	g.run("a write outlives its caller", func(r *rig) {
		r.obsidian.Inject(apptest.Fault{Kind: apptest.Lost, Writes: true})
		ctx, cancel := context.WithCancel(r.Context())
		done := make(chan error)
		go func() { _, err := r.store.Apply(ctx, edit); done <- err }()
		r.obsidian.AwaitFaults()
		cancel()
		r.must(<-done)
	})
	g.run("Settle stops a write that is still in time", func(r *rig) {
		// The first process would wait an hour; the second does not share its lock.
		first := app.New(cli.New(cli.Options{Binary: r.obsidian.Binary, Timeout: time.Hour}), app.Target{Name: "Vault", Root: r.dir})
		r.obsidian.Inject(apptest.Fault{Kind: apptest.Late, Writes: true})
		done := make(chan error)
		go func() { _, err := first.Apply(r.Context(), edit); done <- err }()
		r.obsidian.AwaitFaults()
		r.must(r.store.Settle(r.Context(), []string{"a.md"}))
		r.obsidian.Heal()
		r.holds(untouched)
		r.obsidian.Quit()
		r.is(<-done, store.ErrOutcomeUnknown)
	})
	g.run("a fence from before the clock was set back does not block writes", func(r *rig) {
		r.obsidian.Run("eval", "code=window.mcpFence=(Date.now()+36e5)*1e3")
		r.must(r.apply(edit))
	})
	g.run("the store follows the app as it quits and starts", func(r *rig) {
		r.obsidian.Quit()
		r.is(r.store.Probe(r.Context()), store.ErrUnavailable)
		r.is(read(r), store.ErrUnavailable)
		r.is(r.apply(edit), store.ErrUnavailable)
		r.must(r.store.Settle(r.Context(), nil))
		r.obsidian.Launch()
		r.must(r.store.Probe(r.Context()))
		r.must(r.apply(edit))
	})
	g.run("a check that hangs is not taken for a lost write", func(r *rig) {
		r.obsidian.Inject(apptest.Fault{Kind: apptest.Dropped, Times: apptest.Always})
		_, err := app.New(r.client, app.Target{Name: "Vault", Root: r.dir}).Apply(r.Context(), edit)
		r.is(err, store.ErrNoAnswer)
	})
}
