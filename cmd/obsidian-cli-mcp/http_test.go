package main

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestHTTPRefusesToStartAndSaysWhy(t *testing.T) {
	const access = "http: {access: {teamDomain: \"127.0.0.1:1\", audience: aud}}"
	for name, test := range map[string]struct{ settings, listen, env, want string }{
		"on every address":    {twoTokens, "0.0.0.0:8787", "", "not a loopback address"},
		"on a bare port":      {twoTokens, ":8787", "", "not a loopback address"},
		"with no credentials": {want: "no credentials"},
		"with a short token":  {env: "OBSIDIAN_MCP_TOKEN=hunter2", want: "too weak"},
		"with a dull token":   {env: "OBSIDIAN_MCP_TOKEN=" + strings.Repeat("hunter2", 8), want: "too weak"},
		"with no named vault": {settings: twoTokens, env: "OBSIDIAN_MCP_VAULT=", want: "no vault is named"},
		"with no audience":    {settings: "http: {access: {teamDomain: \"127.0.0.1:1\"}}", want: "audience"},
		"with no team":        {settings: "http: {access: {audience: aud}}", want: "teamDomain"},
		"with both kinds":     {settings: access, env: "OBSIDIAN_MCP_TOKEN=hunter2", want: "never stands in"},
		"with a lost profile": {settings: "http: {tokens: [{name: ann, file: ann.token, profile: lost}]}", want: "lost"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if test.listen == "" {
				test.listen = "127.0.0.1:0"
			}
			command := newHTTPSite(t, test.settings).command(strings.Fields(test.env), "http", "--listen", test.listen)
			var output strings.Builder
			command.Stderr = &output
			if err := command.Start(); err != nil {
				t.Fatal(err)
			}
			defer time.AfterFunc(30*time.Second, func() { _ = command.Process.Kill() }).Stop()
			_ = command.Wait()
			if got := output.String(); command.ProcessState.ExitCode() != 1 || !strings.Contains(got, test.want) || strings.Contains(got, "hunter2") {
				t.Errorf("%v: %s", command.ProcessState, got)
			}
		})
	}
}

func TestHTTPGivesEachTokenItsProfileAndAuditsEveryCall(t *testing.T) {
	t.Parallel()
	p := newHTTPSite(t, `
http:
  tokens: [{name: ann, file: ann.token}, {name: bob, file: bob.token, profile: guest}]
profiles:
  guest: {preset: read-only, paths: {allow: [Public]}, rateLimit: {perMinute: 1, burst: 3}}
`).start()
	list := p.post(p.url+"/mcp", "tools/list", "{}", "Authorization", "Bearer "+p.bob)
	if !strings.Contains(list.body, `"name":"note_read"`) || strings.Contains(list.body, `"name":"note_append"`) {
		t.Errorf("bob's tools: %.300s", list.body)
	}
	for _, step := range []struct {
		token, tool, arguments string
		succeeds               bool
	}{
		{p.ann, "note_read", `{"path":"Diary"}`, true},
		{p.ann, "note_append", `{"path":"Diary","content":"added words"}`, true},
		{p.ann, "note_read", `{"path":5,"line":true}`, false},
		{p.ann, "no_such_tool", `{}`, false},
		{p.bob, "note_read", `{"path":"Public/Plan"}`, true},
		{p.bob, "note_read", `{"path":"Diary"}`, false},
		{p.bob, "note_append", `{"path":"Public/Plan","content":"added words"}`, false},
		{p.bob, "note_read", `{"path":"Public/Plan"}`, false},
	} {
		if got := p.call(step.token, step.tool, step.arguments); got.succeeded() != step.succeeds {
			t.Errorf("%s %s: %+v", step.tool, step.arguments, got)
		}
	}
	if p.read("vault/Diary.md") != "private words\nadded words" || p.read("vault/Public/Plan.md") != "# Plan\n" {
		t.Errorf("the diary is %q and the plan %q", p.read("vault/Diary.md"), p.read("vault/Public/Plan.md"))
	}
	want := map[string]int{
		"ann note_read ok": 1, "ann note_append started": 1, "ann note_append ok": 1,
		"ann note_read invalid_argument": 1, "ann no_such_tool not_found": 1,
		"bob note_read ok": 1, "bob note_read denied": 1, "bob note_append denied": 1, "bob note_read rate_limited": 1,
	}
	if got := p.audited("added words", "private words"); !maps.Equal(got, want) {
		t.Errorf("audited %v", got)
	}
}

func TestHTTPTokenCommandRotatesARunningServer(t *testing.T) {
	t.Parallel()
	p := newHTTPSite(t, twoTokens).start()
	works := func(token string) bool { return p.call(token, "note_read", `{"path":"Diary"}`).succeeded() }
	if output, err := program(t, "token", "--out", p.path("ann.token")).CombinedOutput(); err == nil || !works(p.ann) {
		t.Errorf("replaced without --force: %s", output)
	}
	output, err := program(t, "token", "--out", p.path("ann.token"), "--force").CombinedOutput()
	fresh := strings.TrimSpace(p.read("ann.token"))
	if err != nil || len(fresh) != 64 || strings.Contains(string(output), fresh) || works(p.ann) || !works(fresh) {
		t.Errorf("%v: %s", err, output)
	}
	if err := os.Remove(p.path("ann.token")); err != nil || works(fresh) || !works(p.bob) {
		t.Errorf("removal did not revoke that token alone: %v", err)
	}
	p.audited(fresh)
}

func TestHTTPTakesAPrintedTokenFromTheEnvironment(t *testing.T) {
	t.Parallel()
	printed, err := program(t, "token").Output()
	if err != nil {
		t.Fatal(err)
	}
	token := strings.TrimSpace(string(printed))
	p := newHTTPSite(t, "").start("OBSIDIAN_MCP_TOKEN=" + token)
	p.call(token, "note_read", `{"path":"Diary"}`)
	if got := p.audited(token); !maps.Equal(got, map[string]int{"env note_read ok": 1}) {
		t.Errorf("audited %v", got)
	}
}

func TestHTTPFloodsCostAnotherCallerNothing(t *testing.T) {
	t.Parallel()
	p := newHTTPSite(t, twoTokens).start()
	const each, flooders, polite = 100, 4, 50
	var floods sync.WaitGroup
	for range flooders {
		for _, token := range []string{p.bob, p.ann + "0"} {
			floods.Go(func() {
				for range each {
					p.call(token, "note_read", `{"path":"Diary"}`)
				}
			})
		}
	}
	for range polite {
		if got := p.call(p.ann, "note_read", `{"path":"Diary"}`); !got.succeeded() {
			t.Errorf("ann got %+v", got)
		}
	}
	floods.Wait()
	got := p.audited()
	if got["ann note_read ok"] != polite || got["unauthorized"] != each*flooders || got["bob note_read rate_limited"] == 0 ||
		got["bob note_read ok"]+got["bob note_read rate_limited"] != each*flooders {
		t.Errorf("audited %v", got)
	}
}

func TestHTTPSIGTERMLeavesExactlyTheAcknowledgedWrites(t *testing.T) {
	t.Parallel()
	p := newHTTPSite(t, twoTokens+"rateLimit: {perMinute: 1000000, burst: 1000000}").start()
	var writers sync.WaitGroup
	acknowledged := make(chan string, 8000)
	for writer := range 8 {
		writers.Go(func() {
			for n := range 1000 {
				line := fmt.Sprintf("line %d.%d;", writer, n)
				got := p.call(p.ann, "note_append", fmt.Sprintf(`{"path":"Diary","content":%q}`, line))
				if !got.succeeded() {
					if got.status == http.StatusOK {
						t.Errorf("a running write was cut short: %+v", got)
					}
					return
				}
				acknowledged <- line
			}
		})
	}
	go func() {
		writers.Wait()
		close(acknowledged)
	}()
	var lines []string
	for line := range acknowledged {
		if lines = append(lines, line); len(lines) == 10 {
			p.stop()
		}
	}
	note := p.read("vault/Diary.md")
	for _, line := range lines {
		if strings.Count(note, line) != 1 {
			t.Errorf("%q is there %d times", line, strings.Count(note, line))
		}
	}
	if written := strings.Count(note, ";"); written != len(lines) || written < 10 {
		t.Errorf("%d lines were written and %d acknowledged", written, len(lines))
	}
}
