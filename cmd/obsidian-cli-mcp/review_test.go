package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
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

// typist is a screen whose owner answers each prompt, and at last presses Ctrl-D.
type typist struct {
	shown   bytes.Buffer
	keys    *io.PipeWriter
	answers []string
	early   string
}

func (s *typist) Write(text []byte) (int, error) {
	switch prompted := bytes.HasSuffix(text, []byte("? ")); {
	case bytes.Contains(text, []byte("is approved")):
		_, _ = io.WriteString(s.keys, s.early)
		_, _ = s.keys.Write(nil) // returns once the line has been taken in
	case prompted && len(s.answers) == 0:
		_ = s.keys.Close()
	case prompted:
		_, _ = io.WriteString(s.keys, s.answers[0])
		s.answers = s.answers[1:]
	}
	return s.shown.Write(text)
}

func TestOnlyJoinersThatShapeWritingStayUnseen(t *testing.T) {
	for text, want := range map[string]string{
		"\u06cc\u200c\u062e \u2764\ufe0f\u200d\U0001f525": "\u06cc\u200c\u062e \u2764\ufe0f\u200d\U0001f525",
		"a\u200db\u3164":           "a<U+200D>b<U+3164>",
		"\u00e9\u200c\u200d\ufe0f": "\u00e9\u200c<U+200D><U+FE0F>",
	} {
		if got := visible(text); got != want {
			t.Errorf("%+q is shown as %+q", text, got)
		}
	}
}

func TestTheUndoOfAnApprovalCanBePasted(t *testing.T) {
	held := server.Review{ID: "id", State: server.ReviewApproved, ChangeID: "1", Root: "/Ann's $notes", Origin: server.Origin{Settings: "/a.yaml"}}
	want := `undo 1 --vault '/Ann'\''s $notes' --config /a.yaml`
	if runtime.GOOS == "windows" {
		want = `undo 1 --vault "/Ann's $notes" --config /a.yaml`
	}
	if got := verdict(held, true); !strings.HasSuffix(got, want) {
		t.Error(got)
	}
	if held.Permanent = true; verdict(held, true) != "id is approved." {
		t.Error(verdict(held, true))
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
	keyboard, keys := io.Pipe()
	// An impatient owner types again while the first change is being made.
	screen := typist{keys: keys, answers: []string{"\n", "all\n", "A\n", "reject\n", "s\n"}, early: "a\n"}
	err := g.withServer(func(srv *server.Server) error {
		ctx := asCommand(t.Context())
		for _, content := range []string{"approved", "rejected\x1b[2J\u202e\U000e0041\rhidden", "skipped", "unseen"} {
			arguments, _ := json.Marshal(map[string]string{"path": "Diary", "content": content})
			if _, err := srv.Call(ctx, "note_append", arguments); err != nil {
				return err
			}
		}
		r := &reviewer{reviewFlags: &reviewFlags{globals: g}, server: srv, out: &screen, colour: true}
		if err := r.walk(ctx, keyboard); err != nil {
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
	shown := screen.shown.String()
	if err != nil || !strings.Contains(shown, "\x1b[32m  +approved\x1b[0m") || !strings.Contains(shown, "<U+001B>[2J<U+202E><U+E0041>") {
		t.Errorf("%v:\n%s", err, shown)
	}
	if plain := regexp.MustCompile("\x1b\\[\\d+m").ReplaceAllString(shown, ""); strings.ContainsAny(plain, "\x1b\r\u202e") {
		t.Errorf("a note reached the terminal raw: %q", plain)
	}
}
