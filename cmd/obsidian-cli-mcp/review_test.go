package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
)

var reviewID = regexp.MustCompile(`"reviewId":"(\w+)"`)

// propose makes a call that must be held.
func (p *httpProcess) propose(token, tool, arguments string) (id string) {
	p.t.Helper()
	got := p.call(token, tool, arguments)
	match := reviewID.FindStringSubmatch(got.body)
	if match == nil {
		p.t.Fatalf("%s was not held: %+v", tool, got)
	}
	return match[1]
}

// owner is a command as the owner types it in another terminal: with no settings and no vault.
func (s *httpSite) owner(args ...string) *exec.Cmd {
	command := program(s.t, args...)
	command.Env = append(command.Env, "OBSIDIAN_MCP_STATE_DIR="+s.path("state"), "HOME="+s.path("home"))
	return command
}

func (s *httpSite) ownerSees(want string, succeeds bool, args ...string) {
	s.t.Helper()
	output, err := s.owner(args...).CombinedOutput()
	if (err == nil) != succeeds || !regexp.MustCompile(want).Match(output) {
		s.t.Errorf("%q: %v; want %q in:\n%s", args, err, want, output)
	}
}

func TestThePhoneExampleReadsTwoFoldersAndOnlyProposes(t *testing.T) {
	t.Parallel()
	example, err := os.ReadFile("../../docs/examples/phone.yaml")
	if err != nil {
		t.Fatal(err)
	}
	site := newHTTPSite(t, string(example))
	site.write("phone.token", site.ann)
	site.write("vault/Inbox/Ideas.md", "- one\n")
	p := site.start("HOME=" + site.path("home"))
	if !p.call(p.ann, "note_read", `{"path":"Inbox/Ideas"}`).succeeded() || p.call(p.ann, "note_read", `{"path":"Diary.md"}`).succeeded() {
		t.Error("it does not read just its folders")
	}
	var ids []string
	for n := range 4 {
		ids = append(ids, p.propose(p.ann, "note_append", fmt.Sprintf(`{"path":"Inbox/Ideas","content":"- idea %d"}`, n)))
	}
	p.ownerSees(ids[0]+` +\d+s +phone +vault +note_append +pending +Inbox/Ideas.md`, true, "review")
	p.ownerSees(`\+- idea 0`, true, "review", "show", ids[0])
	p.ownerSees("is approved", true, "review", "approve", ids[0])
	p.ownerSees("phone +note_append +applied", true, "history", "--vault", p.path("vault"))
	if got := p.call(p.ann, "review_list", `{}`); !strings.Contains(got.body, `"state":"approved"`) {
		t.Error(got)
	}

	// Each approval goes by the file as it is then.
	settings := p.read("remote.yaml")
	p.write("remote.yaml", strings.Replace(settings, "[Inbox, Projects]", "[Projects]", 1))
	p.ownerSees("is stale: .*Inbox/Ideas", false, "review", "approve", ids[1])
	_ = os.Remove(p.path("remote.yaml"))
	p.ownerSees("which is gone.*still waiting", false, "review", "approve", ids[2])
	p.write("other.yaml", "preset: full")
	p.ownerSees("not the settings that it was held under.*still waiting", false, "review", "approve", ids[2], "--config", p.path("other.yaml"))
	p.write("remote.yaml", settings)
	p.ownerSees("is approved", true, "review", "approve", ids[2])
	_ = os.Remove(p.path("phone.token"))
	p.ownerSees("is stale.*phone is no longer among the callers", false, "review", "approve", ids[3])
	if got := p.read("vault/Inbox/Ideas.md"); strings.TrimSpace(got) != "- one\n- idea 0\n- idea 2" {
		t.Errorf("the note is %q", got)
	}
}

func TestApprovalsThatAreKilledOrRaceLandOnce(t *testing.T) {
	t.Parallel()
	site := newHTTPSite(t, twoTokens+"review: true")
	p := site.start("HOME=" + site.path("home"))
	approve := []string{"review", "approve"}
	for n := range 24 {
		approve = append(approve, p.propose(p.ann, "note_append", fmt.Sprintf(`{"path":"Diary","content":"<%d>"}`, n)))
	}
	// Each is killed just as it has changed the note, or a moment later.
	for n := range 8 {
		before, command := p.read("vault/Diary.md"), p.owner(approve...)
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		began, tick := time.Now(), time.Tick(200*time.Microsecond)
		for ; len(p.read("vault/Diary.md")) <= len(before) && strings.Count(before, "<") < 24; <-tick {
			if time.Since(began) > time.Minute {
				t.Fatal("nothing was approved")
			}
		}
		for range n * 20 {
			p.read("vault/Diary.md")
		}
		_ = command.Process.Kill()
		_ = command.Wait()
	}
	terminals := []*exec.Cmd{p.owner(approve...), p.owner(approve...)}
	for _, terminal := range terminals {
		terminal.Stderr = os.Stderr
		_ = terminal.Start()
	}
	for _, terminal := range terminals {
		if err := terminal.Wait(); err != nil {
			t.Error(err)
		}
	}
	for n := range 24 {
		if got := strings.Count(p.read("vault/Diary.md"), fmt.Sprintf("<%d>", n)); got != 1 {
			t.Errorf("append %d is there %d times", n, got)
		}
	}
}

func TestReviewWalksThroughWhatWaits(t *testing.T) {
	site := newHTTPSite(t, "review: true\nvault: ./vault")
	for _, pair := range isolatedEnv(site.dir) {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	g := &globals{}
	g.flags.Config = site.path("remote.yaml")
	var screen bytes.Buffer
	err := g.withServer(func(srv *server.Server) error {
		ctx := asCommand(t.Context())
		for _, content := range []string{"approved", "rejected\x1b[2J\u202e\U000e0041\rhidden", "skipped", "unseen"} {
			arguments, _ := json.Marshal(map[string]string{"path": "Diary", "content": content})
			if _, err := srv.Call(ctx, "note_append", arguments); err != nil {
				return err
			}
		}
		r := &reviewer{reviewFlags: &reviewFlags{globals: g}, server: srv, out: &screen, colour: true}
		if err := r.walk(ctx, strings.NewReader("\nall\nA\nreject\ns\n")); err != nil {
			return err
		}
		reviews, err := r.reviews(ctx, true)
		for i, want := range []string{"approved", "rejected", "pending", "pending"} {
			if reviews[i].State != want {
				t.Errorf("change %d is %s", i, reviews[i].State)
			}
		}
		return err
	})
	shown := screen.String()
	if err != nil || !strings.Contains(shown, "\x1b[32m  +approved\x1b[0m") || !strings.Contains(shown, "<U+001B>[2J<U+202E><U+E0041>") {
		t.Errorf("%v:\n%s", err, shown)
	}
	if plain := regexp.MustCompile("\x1b\\[\\d+m").ReplaceAllString(shown, ""); strings.ContainsAny(plain, "\x1b\r\u202e") {
		t.Errorf("a note reached the terminal raw: %q", plain)
	}
}
