package transport

import (
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
)

func TestHTTPChargesCallsAndNotHandshakes(t *testing.T) {
	l := startHTTP(t, policy.Rate{PerMinute: 1, Burst: 2})
	for range 20 {
		l.post(l.ann, `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
	}
	for range 2 {
		if got := l.post(l.ann, toolCall(1, "who")); got.status != http.StatusOK {
			t.Errorf("within the budget: %+v", got)
		}
	}
	for _, body := range []string{
		toolCall(9, "who"),
		strings.Replace(toolCall(9, "who"), "/", `\u002f`, 1),
		`{"jsonrpc":"2.0","id":9,"method":"resources/read","params":{"uri":"x:y"}}`,
	} {
		got := l.post(l.ann, body, "Cf-Connecting-Ip", "203.0.113.7")
		seconds, _ := strconv.Atoi(got.header.Get("Retry-After"))
		if got.status != http.StatusTooManyRequests || seconds < 1 || seconds > 60 || !strings.HasPrefix(gist([]byte(got.body)), "9 -32600 rate_limited:") {
			t.Errorf("past the budget: %+v", got)
		}
	}
	if l.post(l.ann, ping(1)).status != http.StatusOK || l.post(l.bob, toolCall(1, "who")).status != http.StatusOK {
		t.Error("a spent budget held up a ping or another caller")
	}
	call := auditLine{Caller: "ann", Tool: "who", Outcome: "rate_limited", Reason: "over rateLimit", Address: "203.0.113.7"}
	read := call
	read.Tool = "resources/read"
	if got := l.audited(); !slices.Equal(got, []auditLine{call, call, read}) {
		t.Errorf("audited %+v", got)
	}
}

func TestHTTPBoundsHandshakesToo(t *testing.T) {
	l := startHTTP(t, policy.Rate{PerMinute: 1, Burst: 1})
	served := 0
	for served < 10*overheadBurst && l.post(l.ann, ping(1)).status == http.StatusOK {
		served++
	}
	if served < overheadBurst || served == 10*overheadBurst || l.post(l.ann, toolCall(1, "who")).status != http.StatusOK {
		t.Errorf("served %d pings", served)
	}
}

func TestHTTPBadTokensNeitherLockOutNorFillTheLog(t *testing.T) {
	l := startHTTP(t, policy.Rate{PerMinute: 1, Burst: 1})
	statuses := map[int]int{}
	for range 300 {
		statuses[l.post(l.ann+"x", ping(1)).status]++
	}
	if statuses[401] < strangerBudget.Burst || statuses[429] == 0 || statuses[401]+statuses[429] != 300 {
		t.Errorf("statuses %v", statuses)
	}
	if got := l.post(l.ann, toolCall(1, "who")); got.status != http.StatusOK {
		t.Errorf("the owner got %+v", got)
	}
	lines, attempts := l.audited(), 0
	for _, line := range lines {
		attempts += max(line.Count, 1)
	}
	if attempts != 300 || len(lines) > 100 {
		t.Errorf("%d lines account for %d attempts", len(lines), attempts)
	}
}

func TestHTTPOneCallerCannotTakeEverySlot(t *testing.T) {
	l := startHTTP(t, ample)
	var held []<-chan answer
	for id := range totalSlots + 1 {
		held = append(held, l.postLater(l.ann, toolCall(id, "hold")))
	}
	for range callerSlots {
		receive(t, l.started)
	}
	if got := l.post(l.bob, toolCall(1, "who")); got.status != http.StatusOK || len(l.started) > 0 {
		t.Errorf("bob got %+v while ann ran %d extra calls", got, len(l.started))
	}
	close(l.release)
	for _, later := range held {
		if got := receive(t, later); got.status != http.StatusOK {
			t.Errorf("a waiting call got %+v", got)
		}
	}
}

func TestSlotsBoundWaitingInNumberAndTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, stopping := newSlots(), make(chan struct{})
		var releases []func()
		for n := range totalSlots {
			release, err := s.acquire(t.Context(), strconv.Itoa(n/callerSlots), stopping)
			if err != nil {
				t.Fatal(err)
			}
			releases = append(releases, release)
		}
		if _, err := s.acquire(t.Context(), "newcomer", stopping); !errors.Is(err, errServerBusy) {
			t.Errorf("with no slot free: %v", err)
		}
		refused := make(chan error, callerRequests)
		for range callerRequests {
			go func() {
				_, err := s.acquire(t.Context(), "0", stopping)
				refused <- err
			}()
		}
		synctest.Wait()
		if len(refused) != callerSlots {
			t.Errorf("%d were refused at once", len(refused))
		}
		close(stopping)
		synctest.Wait()
		for _, release := range releases {
			release()
			release()
		}
		if len(refused) != callerRequests || len(s.callers) > 0 || len(s.all) > 0 {
			t.Errorf("%d refused; %d callers and %d slots remain", len(refused), len(s.callers), len(s.all))
		}
	})
}

func TestHTTPBoundsSubscriptionsAndGivesThemNoSlot(t *testing.T) {
	l := startHTTP(t, ample)
	for n := range maxListeners + 1 {
		response, err := l.client.Do(l.request(t.Context(), "POST /c/"+l.ann+"/mcp", listenRequest, modernHeaders("subscriptions/listen", "")...))
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if (response.StatusCode == http.StatusOK) != (n < maxListeners) {
			t.Errorf("subscription %d got %d", n, response.StatusCode)
		}
	}
	if got := l.post(l.ann, toolCall(1, "who")); got.status != http.StatusOK {
		t.Errorf("got %+v", got)
	}
}
