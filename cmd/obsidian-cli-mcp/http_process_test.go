package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/auth"
)

// httpSite is a folder with a vault, settings, and tokens for ann and bob.
type httpSite struct {
	t        testing.TB
	dir      string
	ann, bob string
	build    string // another program to run in place of this one
}

const twoTokens = `
http:
  tokens: [{name: ann, file: ann.token}, {name: bob, file: bob.token}]
`

func newHTTPSite(t testing.TB, settings string) *httpSite {
	s := &httpSite{t: t, dir: t.TempDir(), ann: auth.NewToken(), bob: auth.NewToken()}
	s.write("ann.token", s.ann)
	s.write("bob.token", s.bob)
	s.write("vault/Public/Plan.md", "# Plan\n")
	s.write("vault/Diary.md", "private words\n")
	s.write("remote.yaml", "backend: files\n"+settings)
	return s
}

func (s *httpSite) path(name string) string { return filepath.Join(s.dir, name) }

func (s *httpSite) write(name, text string) {
	_ = os.MkdirAll(filepath.Dir(s.path(name)), 0o700)
	if err := os.WriteFile(s.path(name), []byte(text), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

func (s *httpSite) read(name string) string {
	data, _ := os.ReadFile(s.path(name))
	return string(data)
}

// command runs the program with these settings; the vault is named unless env says otherwise.
func (s *httpSite) command(env []string, args ...string) *exec.Cmd {
	command := program(s.t, append(args, "--config", s.path("remote.yaml"))...)
	command.Env = append(command.Env, "OBSIDIAN_MCP_STATE_DIR="+s.path("state"), "OBSIDIAN_MCP_VAULT="+s.path("vault"))
	command.Env = append(command.Env, env...)
	command.Path = cmp.Or(s.build, command.Path)
	return command
}

// httpProcess is the http command, running.
type httpProcess struct {
	*httpSite
	url     string
	process *os.Process
	client  *http.Client
	// stop sends SIGTERM, and returns all that the process printed.
	stop func() string
	// cpu is the processor time that it took, once it has stopped.
	cpu time.Duration
	// reloads has a line for each attempt to reload.
	reloads chan string
}

func (s *httpSite) start(env ...string) *httpProcess {
	if runtime.GOOS == "windows" {
		s.t.Skip("these tests stop the server with SIGTERM")
	}
	command := s.command(env, "http", "--listen", "127.0.0.1:0")
	output, err := command.StderrPipe()
	command.Stdout = command.Stderr
	if err != nil || command.Start() != nil {
		s.t.Fatal("the server did not start", err)
	}
	p := &httpProcess{httpSite: s, process: command.Process, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
	var log bytes.Buffer
	lines := bufio.NewScanner(io.TeeReader(output, &log))
	lines.Buffer(nil, 1<<20)
	for p.url == "" && lines.Scan() {
		if _, rest, found := strings.Cut(lines.Text(), "listening url="); found {
			p.url, _, _ = strings.Cut(rest, "/mcp")
		}
	}
	p.reloads = make(chan string, 1000)
	var copying sync.WaitGroup
	copying.Go(func() {
		for lines.Scan() {
			if strings.Contains(lines.Text(), "reloaded") {
				p.reloads <- lines.Text()
			}
		}
		close(p.reloads)
	})
	p.stop = sync.OnceValue(func() string {
		p.client.CloseIdleConnections()
		_ = command.Process.Signal(syscall.SIGTERM)
		copying.Wait()
		if err := command.Wait(); err != nil {
			s.t.Errorf("the server ended with %v:\n%s", err, &log)
		}
		p.cpu = command.ProcessState.UserTime() + command.ProcessState.SystemTime()
		return log.String()
	})
	s.t.Cleanup(func() { p.stop() })
	if p.url == "" {
		s.t.FailNow()
	}
	return p
}

type httpAnswer struct {
	status int
	body   string
}

func (a httpAnswer) succeeded() bool {
	return a.status == http.StatusOK && strings.Contains(a.body, `"result":`) && !strings.Contains(a.body, `"isError":true`)
}

// post takes headers as name, value.
func (p *httpProcess) post(url, method, params string, headers ...string) httpAnswer {
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)
	request, _ := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := p.client.Do(request)
	if err != nil {
		return httpAnswer{body: err.Error()}
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(response.Body)
	return httpAnswer{response.StatusCode, string(reply)}
}

func (p *httpProcess) call(token, tool, arguments string) httpAnswer {
	return p.post(p.url+"/c/"+token+"/mcp", "tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments))
}

// audited stops the server, checks that no log holds a secret, and counts the
// requests in the audit log by "caller tool outcome".
func (p *httpProcess) audited(secrets ...string) map[string]int {
	output := p.stop()
	var parts []string
	for _, suffix := range []string{"", ".1", ".2", ".3", ".4", ".5"} {
		parts = append(parts, p.read("state/audit.jsonl"+suffix))
	}
	log := strings.Join(parts, "")
	for _, secret := range append(secrets, p.ann, p.bob) {
		if strings.Contains(output, secret) || strings.Contains(log, secret) {
			p.t.Errorf("a log holds %q", secret)
		}
	}
	counts := map[string]int{}
	for text := range strings.Lines(log) {
		var line struct {
			Transport, Caller, Tool, Outcome string
			Count                            int
		}
		if err := json.Unmarshal([]byte(text), &line); err != nil || line.Transport != "http" {
			p.t.Errorf("%s: %v", text, err)
		}
		counts[strings.Join(strings.Fields(line.Caller+" "+line.Tool+" "+line.Outcome), " ")] += max(line.Count, 1)
	}
	return counts
}
