package transport

import (
	"io"
	"net/http"
	"net/http/httptrace"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/auth"
	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
)

// reloadWith admits only these tokens from now on.
func (l *listener) reloadWith(tokens ...auth.Token) (drain func()) {
	l.t.Helper()
	var err error
	if l.options.Auth, err = auth.New(auth.Config{Tokens: tokens}); err == nil {
		drain, err = l.server.Reload(l.MCPServer, l.options)
	}
	if err != nil {
		l.t.Fatal(err)
	}
	return drain
}

// postAround does something after a request's headers were admitted, and before its body is sent.
func (l *listener) postAround(token, body string, meanwhile func()) answer {
	admitted := make(chan struct{})
	ctx := httptrace.WithClientTrace(l.t.Context(), &httptrace.ClientTrace{Got100Continue: func() { close(admitted) }})
	request := l.request(ctx, "POST /c/"+token+"/mcp", body, "Expect", "100-continue")
	reader, writer := io.Pipe()
	request.Body, request.GetBody = reader, nil
	later := make(chan answer, 1)
	go func() { later <- l.do(request) }()
	receive(l.t, admitted)
	meanwhile()
	_, _ = io.WriteString(writer, body)
	_ = writer.Close()
	return receive(l.t, later)
}

func TestHTTPJudgesARequestOnceItHasArrived(t *testing.T) {
	for name, test := range map[string]struct {
		meanwhile func(l *listener, file string)
		status    int
		holds     string
	}{
		"nothing happens":        {func(*listener, string) {}, 200, "ann"},
		"its file is removed":    {func(_ *listener, file string) { _ = os.Remove(file) }, 401, ""},
		"its token is replaced":  {func(_ *listener, file string) { _ = os.WriteFile(file, []byte(auth.NewToken()), 0o600) }, 401, ""},
		"it leaves the settings": {func(l *listener, _ string) { l.reloadWith(auth.Token{Name: "bob", Value: l.bob})() }, 401, ""},
		"it gets another profile": {func(l *listener, file string) {
			l.reloadWith(auth.Token{Name: "ann", File: file, Profile: "narrower"})()
		}, 200, "narrower"},
		"the limit is lowered": {func(l *listener, file string) {
			l.options.MaxBodyBytes = 10
			l.reloadWith(auth.Token{Name: "ann", File: file})()
		}, 413, "too_large"},
	} {
		t.Run(name, func(t *testing.T) {
			l, file := startHTTP(t, ample), filepath.Join(t.TempDir(), "ann.token")
			if err := os.WriteFile(file, []byte(l.ann), 0o600); err != nil {
				t.Fatal(err)
			}
			l.reloadWith(auth.Token{Name: "ann", File: file})()
			got := l.postAround(l.ann, toolCall(1, "who"), func() { test.meanwhile(l, file) })
			if got.status != test.status || !strings.Contains(got.body, test.holds) {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestHTTPReloadLetsRunningCallsEndAndRefillsNoBudget(t *testing.T) {
	l := startHTTP(t, policy.Rate{PerMinute: 1, Burst: 2})
	subscription, err := l.client.Do(l.request(t.Context(), "POST /c/"+l.ann+"/mcp", listenRequest, modernHeaders("subscriptions/listen", "")...))
	if err != nil {
		t.Fatal(err)
	}
	defer subscription.Body.Close()
	write := l.postLater(l.bob, toolCall(1, "write"))
	receive(t, l.started)
	l.post(l.ann, toolCall(1, "who"))

	drain, drained := l.reloadWith(auth.Token{Name: "ann", Value: l.ann}), make(chan struct{})
	go func() {
		drain()
		close(drained)
	}()
	for _, step := range []struct {
		token  string
		status int
	}{{l.bob, http.StatusUnauthorized}, {l.ann, http.StatusOK}, {l.ann, http.StatusTooManyRequests}} {
		if got := l.post(step.token, toolCall(1, "who")); got.status != step.status {
			t.Errorf("got %+v, want %d", got, step.status)
		}
	}
	select {
	case <-drained:
		t.Error("drained during a write")
	default:
	}
	close(l.release)
	if got := gist([]byte(receive(t, write).body)); got != "1 written" {
		t.Errorf("got %q", got)
	}
	receive(t, drained) // although the subscription is open
}
