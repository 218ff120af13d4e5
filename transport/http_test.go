package transport

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/auth"
	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
)

// listener is a running HTTPServer with two callers, ann and bob.
type listener struct {
	*toyServer
	t         *testing.T
	address   string
	ann, bob  string
	auditPath string
	client    *http.Client
	server    *HTTPServer
	options   HTTPOptions
	stop      func() // returns when the server has
}

var ample = policy.Rate{PerMinute: 1e6, Burst: 1e6}

func startHTTP(t *testing.T, rate policy.Rate) *listener {
	t.Helper()
	l := &listener{
		toyServer: newToyServer(), t: t, ann: auth.NewToken(), bob: auth.NewToken(),
		auditPath: filepath.Join(t.TempDir(), "audit.jsonl"),
		client:    &http.Client{Transport: &http.Transport{}},
	}
	authenticator, err := auth.New(auth.Config{Tokens: []auth.Token{{Name: "ann", Value: l.ann, Profile: "reader"}, {Name: "bob", Value: l.bob}}})
	if err != nil {
		t.Fatal(err)
	}
	audit := policy.NewAudit(l.auditPath)
	l.options = HTTPOptions{
		Listen:         "localhost:0",
		AllowedHosts:   []string{"MCP.example.com"},
		AllowedOrigins: []string{"https://app.example.com/"},
		MaxBodyBytes:   1000,
		Auth:           authenticator,
		Audit:          audit,
		Rate:           func(policy.Caller) policy.Rate { return rate },
	}
	if l.server, err = NewHTTPServer(l.MCPServer, l.options); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	ready, done := make(chan net.Addr, 1), make(chan error, 1)
	go func() { done <- l.server.ListenAndServe(ctx, func(address net.Addr) { ready <- address }) }()
	l.address = receive(t, ready).String()
	l.stop = sync.OnceFunc(func() {
		l.client.CloseIdleConnections()
		cancel()
		if err := <-done; err != nil {
			t.Error(err)
		}
		_ = audit.Close()
	})
	t.Cleanup(l.stop)
	return l
}

type answer struct {
	status int
	header http.Header
	body   string
}

// request takes a target such as "POST /mcp", and headers as name, value.
func (l *listener) request(ctx context.Context, target, body string, headers ...string) *http.Request {
	method, path, _ := strings.Cut(target, " ")
	r, _ := http.NewRequestWithContext(ctx, method, "http://"+l.address+path, strings.NewReader(body))
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	return r
}

func (l *listener) do(r *http.Request) answer {
	response, err := l.client.Do(r)
	if err != nil {
		return answer{body: err.Error()}
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return answer{response.StatusCode, response.Header, string(body)}
}

func (l *listener) post(token, body string, headers ...string) answer {
	return l.do(l.request(l.t.Context(), "POST /mcp", body, append(headers, "Authorization", "Bearer "+token)...))
}

func (l *listener) postLater(token, body string) <-chan answer {
	later := make(chan answer, 1)
	go func() { later <- l.post(token, body) }()
	return later
}

type auditLine struct {
	Caller, Tool, Outcome, Reason, Address string
	Count                                  int
}

// audited stops the server and returns its log.
func (l *listener) audited() (lines []auditLine) {
	l.stop()
	data, _ := os.ReadFile(l.auditPath)
	if bytes.Contains(data, []byte(l.ann[:16])) || bytes.Contains(data, []byte(l.bob[:16])) {
		l.t.Errorf("the audit log holds a token:\n%s", data)
	}
	for text := range bytes.Lines(data) {
		var line auditLine
		if err := json.Unmarshal(text, &line); err != nil {
			l.t.Error(err)
		}
		lines = append(lines, line)
	}
	return lines
}

func modernHeaders(method, name string) []string {
	return []string{"MCP-Protocol-Version", "2026-07-28", "Mcp-Method", method, "Mcp-Name", name}
}

func modernCall(tool string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,%s}}`, tool, modernMeta)
}

func TestHTTPListensOnlyOnLoopback(t *testing.T) {
	for _, listen := range []string{"", ":8787", "0.0.0.0:8787", "[::]:8787", "192.0.2.1:8787", "localhost.example.com:1", "127.0.0.1", "127.0.0.1:http", "127.0.0.1:70000"} {
		if _, err := NewHTTPServer(nil, HTTPOptions{Listen: listen}); err == nil || !strings.Contains(err.Error(), "not a loopback address") {
			t.Errorf("%q gave %v", listen, err)
		}
	}
	for listen, want := range map[string]string{"LocalHost:1": "127.0.0.1:1", "[::1]:2": "[::1]:2", " 127.0.0.2:0 ": "127.0.0.2:0"} {
		if got, err := loopbackAddress(listen); got != want {
			t.Errorf("%q gave %q, %v", listen, got, err)
		}
	}
}

func TestHTTPRefusesSettingsThatCouldNeverMatch(t *testing.T) {
	for want, options := range map[string][]HTTPOptions{
		"http.allowedHosts":   {{AllowedHosts: []string{"*.example.com"}}, {AllowedHosts: []string{"https://example.com"}}, {AllowedHosts: []string{""}}},
		"http.allowedOrigins": {{AllowedOrigins: []string{"*"}}, {AllowedOrigins: []string{"null"}}, {AllowedOrigins: []string{"https://example.com/app"}}},
		"needs Auth":          {{}},
	} {
		for _, o := range options {
			o.Listen = "127.0.0.1:0"
			if _, err := NewHTTPServer(nil, o); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%+v gave %v", o, err)
			}
		}
	}
}

func TestHTTPFrontDoor(t *testing.T) {
	l := startHTTP(t, ample)
	_, port, _ := net.SplitHostPort(l.address)
	capability := "POST /c/" + l.ann + "/mcp"
	for _, test := range []struct {
		name, target string
		headers      []string
		status       int
	}{
		{"a bearer token", "POST /mcp", []string{"Authorization", "bearer " + l.ann}, 200},
		{"a token in the path", capability, nil, 200},
		{"a trailing slash", capability + "/", nil, 200},
		{"no token", "POST /mcp", nil, 401},
		{"a wrong token", "POST /c/" + l.ann[:63] + "/mcp", nil, 401},
		{"a token in the query", "POST /mcp?token=" + l.ann, nil, 401},
		{"another scheme", "POST /mcp", []string{"Authorization", "Basic " + l.ann}, 401},
		{"proxy headers alone", "POST /mcp", []string{"X-Forwarded-For", "127.0.0.1", "Cf-Access-Authenticated-User-Email", "ann@example.com"}, 401},
		{"the tunnel's Host", capability, []string{"Host", "mcp.example.com"}, 200},
		{"that Host with a port", capability, []string{"Host", "MCP.example.com:443"}, 200},
		{"a foreign Host", capability, []string{"Host", "other.example.com", "X-Forwarded-Host", "mcp.example.com"}, 403},
		{"a Host that starts like ours", capability, []string{"Host", "127.0.0.1.example.com"}, 403},
		{"a foreign Host on healthz", "GET /healthz", []string{"Host", "other.example.com"}, 403},
		{"a listed Origin", capability, []string{"Origin", "https://app.example.com"}, 200},
		{"our own Origin", capability, []string{"Origin", "http://localhost:" + port}, 200},
		{"the tunnel's Origin", capability, []string{"Host", "mcp.example.com", "Origin", "https://mcp.example.com"}, 200},
		{"a foreign Origin", capability, []string{"Origin", "https://other.example.com"}, 403},
		{"a foreign Origin on GET", "GET /mcp", []string{"Origin", "https://other.example.com"}, 403},
		{"a listed Origin without TLS", capability, []string{"Origin", "http://app.example.com"}, 403},
		{"another local port", capability, []string{"Origin", "http://localhost:1"}, 403},
		{"the null Origin", capability, []string{"Origin", "null"}, 403},
		{"a preflight", "OPTIONS /mcp", []string{"Origin", "https://app.example.com"}, 204},
		{"a stream", "GET /c/" + l.ann + "/mcp", nil, 405},
		{"ending a session", "DELETE /c/" + l.ann + "/mcp", nil, 405},
		{"a stream without a token", "GET /mcp", nil, 401},
		{"a path that a mux would redirect", "POST //c/" + l.ann + "/mcp", nil, 404},
		{"OAuth discovery", "GET /.well-known/oauth-protected-resource/mcp", nil, 404},
	} {
		got := l.do(l.request(t.Context(), test.target, toolCall(1, "who"), test.headers...))
		want := ""
		if test.status == http.StatusOK {
			want, got.body = "1 {ann http reader}", gist([]byte(got.body))
		}
		if got.status != test.status || got.body != want {
			t.Errorf("%s: %d %q", test.name, got.status, got.body)
		}
		if shared := got.header.Get("Access-Control-Allow-Origin"); shared != "" && got.status == http.StatusForbidden {
			t.Errorf("%s: shared with %s", test.name, shared)
		}
	}
	if got := l.do(l.request(t.Context(), "GET /healthz", "")); got.status != http.StatusOK || got.body != "ok" {
		t.Errorf("healthz: %+v", got)
	}
	if lines := l.audited(); len(lines) != 14 {
		t.Errorf("14 requests were refused with 401 or 403, and the log has %+v", lines)
	}
}

func TestHTTPKeepsNoSessions(t *testing.T) {
	l := startHTTP(t, ample)
	got := l.post(l.bob, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`)
	if gist([]byte(got.body)) != "1 ok" || got.header.Get("Mcp-Session-Id") != "" || got.header.Get("Cache-Control") != "no-store" {
		t.Errorf("got %+v", got)
	}
	if got := l.post(l.bob, modernCall("who"), modernHeaders("tools/call", "who")...); gist([]byte(got.body)) != "1 {bob http }" {
		t.Errorf("without a handshake: %+v", got)
	}
}

func TestHTTPRefusesWithoutWaitingForTheBody(t *testing.T) {
	l := startHTTP(t, ample)
	for _, test := range []struct {
		token          string
		length, status int
	}{{"wrong", 500, 401}, {"wrong", 1 << 30, 401}, {l.ann, 1001, 413}} {
		conn, err := net.Dial("tcp", l.address)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(conn, "POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n", test.token, test.length)
		status := make(chan string, 1)
		go func() {
			line, _ := bufio.NewReader(conn).ReadString('\n')
			status <- line
		}()
		if got := receive(t, status); !strings.Contains(got, fmt.Sprint(test.status)) {
			t.Errorf("a body of %d: %q", test.length, got)
		}
		_ = conn.Close()
	}
}

func TestHTTPAuditsCallsThatNeverReachTheServer(t *testing.T) {
	l := startHTTP(t, ample)
	chunked := l.request(t.Context(), "POST /c/"+l.ann+"/mcp", ping(1)+strings.Repeat(" ", 1000))
	chunked.ContentLength = -1
	got := []int{
		l.do(chunked).status,
		l.post(l.ann, toolCall(1, "who"), "Content-Type", "text/plain").status,
		l.post(l.ann, toolCall(1, "who"), "MCP-Protocol-Version", "1999-01-01").status,
		l.post(l.ann, modernCall("write"), modernHeaders("tools/call", "who")...).status,
		l.post(l.ann, "["+toolCall(1, "who")+"]", "MCP-Protocol-Version", "2025-06-18").status,
		l.post(l.ann, strings.Replace(toolCall(1, "who"), "2.0", "\xe9", 1)).status,
		// These two are the server's to audit.
		l.post(l.ann, modernCall("missing"), modernHeaders("tools/call", "missing")...).status,
		l.post(l.ann, "\uFEFF"+toolCall(1, "who")).status,
	}
	if fmt.Sprint(got) != "[413 400 400 400 400 400 400 200]" {
		t.Errorf("statuses %v", got)
	}
	var log []string
	for _, line := range l.audited() {
		log = append(log, line.Caller+":"+line.Tool+":"+line.Outcome)
	}
	if want := "[ann::too_large ann:who:invalid_argument ann:who:invalid_argument ann:write:invalid_argument ann::invalid_argument ann:who:invalid_argument]"; fmt.Sprint(log) != want {
		t.Errorf("audited %v", log)
	}
}

func TestHTTPStreamsProgress(t *testing.T) {
	l := startHTTP(t, ample)
	for _, got := range []answer{
		l.post(l.ann, toolCall(1, "progress")),
		l.post(l.ann, modernCall("progress"), modernHeaders("tools/call", "progress")...),
	} {
		before, _, found := strings.Cut(got.body, `"done"`)
		if !found || strings.Count(before, "notifications/progress") != 3 || got.header.Get("Content-Type") != "text/event-stream" {
			t.Errorf("got %+v", got)
		}
	}
}

func TestHTTPOneCallerCannotCancelAnother(t *testing.T) {
	l := startHTTP(t, ample)
	held := l.postLater(l.ann, toolCall(7, "hold"))
	receive(t, l.started)
	for _, body := range []string{
		cancellation(7),
		strings.Replace(cancellation(7), "/", `\/`, 1),
		strings.Replace(cancellation(7), `"method"`, `"id":null,"\u006dethod"`, 1),
		strings.Replace(cancellation(7), `"requestId"`, `"name":5,"requestId"`, 1),
	} {
		if got := l.post(l.bob, body); got.status != http.StatusAccepted || got.body != "" {
			t.Errorf("%s: %+v", body, got)
		}
	}
	l.post(l.bob, strings.Replace(cancellation(7), `"params"`, `"METHOD":"ping","params"`, 1))
	l.post(l.bob, toolCall(7, "who"))
	close(l.release)
	if got := gist([]byte(receive(t, held).body)); got != "7 released" {
		t.Errorf("got %q", got)
	}
}

func TestHTTPHangingUpCancelsTheCall(t *testing.T) {
	l := startHTTP(t, ample)
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	go l.do(l.request(ctx, "POST /c/"+l.ann+"/mcp", toolCall(1, "hold")))
	receive(t, l.started)
	hangUp()
	receive(t, l.cancelled)
}

func TestHTTPStopsAfterRunningWritesAndEndsSubscriptions(t *testing.T) {
	l := startHTTP(t, ample)
	subscription, err := l.client.Do(l.request(t.Context(), "POST /c/"+l.ann+"/mcp", listenRequest, modernHeaders("subscriptions/listen", "")...))
	if err != nil || subscription.StatusCode != http.StatusOK {
		t.Fatal(subscription, err)
	}
	defer subscription.Body.Close()
	write := l.postLater(l.ann, toolCall(1, "write"))
	receive(t, l.started)
	stopped := make(chan struct{})
	go func() {
		l.stop()
		close(stopped)
	}()
	if stream, err := io.ReadAll(subscription.Body); err != nil || !bytes.Contains(stream, []byte(`"result"`)) {
		t.Errorf("the subscription ended with %s, %v", stream, err)
	}
	select {
	case <-stopped:
		t.Error("stopped during a write")
	default:
	}
	close(l.release)
	if got := gist([]byte(receive(t, write).body)); got != "1 written" {
		t.Errorf("got %q", got)
	}
	receive(t, stopped)
}

func FuzzOnlyOurOwnSitesAreAllowed(f *testing.F) {
	for _, seed := range []string{"mcp.example.com", "[::1]:80", "a@localhost", "localhost/x", "localhost:x", "localhost#.example.org"} {
		f.Add(seed)
	}
	allowed, _ := newSites([]string{"mcp.example.com"}, nil)
	f.Fuzz(func(t *testing.T, host string) {
		name, _, err := net.SplitHostPort(host)
		if err != nil {
			name = strings.Trim(host, "[]")
		}
		name = strings.TrimSuffix(strings.ToLower(name), ".")
		if allowed.allowsHost(host) && name != "mcp.example.com" && !isLoopback(name) {
			t.Errorf("allowed Host %q", host)
		}
		if allowed.allowsOrigin("https://"+host, "mcp.example.com") && name != "mcp.example.com" {
			t.Errorf("allowed Origin https://%s", host)
		}
	})
}
