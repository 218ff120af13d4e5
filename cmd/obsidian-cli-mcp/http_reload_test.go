package main

import (
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/auth"
)

// awaitReload fails unless the next attempt to reload logs want.
func (p *httpProcess) awaitReload(want string) {
	p.t.Helper()
	select {
	case line := <-p.reloads:
		if !strings.Contains(line, want) {
			p.t.Fatalf("want %q, logged %q", want, line)
		}
	case <-time.After(time.Minute):
		p.t.Fatalf("no reload:\n%s", p.stop())
	}
}

const reloaded = `msg="reloaded the settings"`

func TestHTTPTakesUpNewSettingsAndRefillsNoBudget(t *testing.T) {
	t.Parallel()
	const settings = `backend: files
http: {tokens: [{name: ann, file: ann.token, profile: guest}, TOKEN]}
profiles: {guest: {paths: {allow: [ALLOWED]}, rateLimit: {perMinute: 1, burst: 3}}}
`
	site := newHTTPSite(t, "")
	site.write("remote.yaml", strings.NewReplacer("TOKEN", "{name: bob, file: bob.token}", "ALLOWED", "Diary.md").Replace(settings))
	fromEnvironment, eve := auth.NewToken(), auth.NewToken()
	p := site.start("OBSIDIAN_MCP_TOKEN=" + fromEnvironment)
	reads := func(token string) httpAnswer { return p.call(token, "note_read", `{"path":"Diary.md"}`) }
	if !reads(p.ann).succeeded() || !reads(p.bob).succeeded() {
		t.Fatal(reads(p.ann))
	}

	p.write("eve.token", eve)
	p.write("remote.yaml", strings.NewReplacer("TOKEN", "{name: eve, file: eve.token}", "ALLOWED", "Public").Replace(settings)+"audit: {path: other.jsonl}")
	p.awaitReload(reloaded)
	if got := reads(p.ann); !strings.Contains(got.body, "denied") {
		t.Errorf("the new rule does not hold: %+v", got)
	}
	if reads(p.bob).status != http.StatusUnauthorized || !reads(eve).succeeded() || !reads(fromEnvironment).succeeded() {
		t.Error("the new tokens do not hold")
	}

	_ = p.process.Signal(syscall.SIGHUP)
	p.awaitReload(reloaded)
	if reads(p.ann).status != http.StatusOK || reads(p.ann).status != http.StatusTooManyRequests {
		t.Error("the budget of three calls did not carry over")
	}
	if log := p.stop(); !strings.Contains(log, `needs a restart; its old value stays in force" key=audit.path`) || p.read("other.jsonl") != "" {
		t.Error(log)
	}
}

func TestHTTPKeepsItsSettingsWhenTheFileIsNoGood(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"empty": "", "not valid": "paths: {deny: [", "missing": "",
		"with an unknown tool": "tools: {deny: [nope]}", "with a bad host": "http: {allowedHosts: ['*']}",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// With the token and the vault in the environment, the defaults would start.
			token := auth.NewToken()
			p := newHTTPSite(t, "paths: {deny: [Diary.md]}").start("OBSIDIAN_MCP_TOKEN=" + token)
			if p.write("remote.yaml", text); name == "missing" {
				_ = os.Remove(p.path("remote.yaml"))
			}
			p.awaitReload("the old ones stay in force")
			if p.call(token, "note_read", `{"path":"Diary.md"}`).succeeded() || !p.call(token, "note_read", `{"path":"Plan"}`).succeeded() {
				t.Error("the old settings do not hold")
			}
		})
	}
}

func TestAccessIdentitiesAreReloadedWithoutFetchingKeys(t *testing.T) {
	t.Parallel()
	key := newSigningKey(t, "first")
	edge := startAccessEdge(t, key)
	user := edge.signed(key, nil)
	if got := edge.readNote(user, "Diary"); !got.succeeded() {
		t.Fatal(got)
	}
	edge.published.Store(nil)
	settings := edge.read("remote.yaml")
	edge.write("remote.yaml", settings+"\npreset: read-only\n")
	edge.awaitReload(reloaded)
	if got := edge.readNote(user, "Diary"); !got.succeeded() {
		t.Errorf("while the key server is down: %+v", got)
	}
	edge.write("remote.yaml", strings.ReplaceAll(settings, "@example.com", "@example.net"))
	edge.awaitReload(reloaded)
	if got := edge.readNote(user, "Diary"); got.status != http.StatusUnauthorized {
		t.Errorf("after leaving the identities: %+v", got)
	}
}
