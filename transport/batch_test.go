package transport

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
)

const initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`

func initialize(revision string) string {
	return `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"` + revision +
		`","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`
}

func batchOf(members ...string) string { return "[" + strings.Join(members, ", ") + "]" }

// wantBatch checks that reply is one array, whose members' gists start as these do when sorted.
func wantBatch(t *testing.T, reply []byte, want ...string) {
	t.Helper()
	var members []json.RawMessage
	err := json.Unmarshal(reply, &members)
	var got []string
	for _, member := range members {
		got = append(got, gist(member))
	}
	if slices.Sort(got); err != nil || !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got %s, want %q", reply, want)
	}
}

func TestStdioTakesBatchesUnderTheirRevision(t *testing.T) {
	replies := func(lines ...string) [][]byte {
		var out bytes.Buffer
		if err := ServeStdio(t.Context(), newToyServer().MCPServer, strings.NewReader(strings.Join(lines, "\n")), &out, 1<<20); err != nil {
			t.Fatal(err)
		}
		return slices.Collect(bytes.Lines(out.Bytes()))[1:]
	}
	got := replies(initialize(batchRevision), batchOf(initialized), batchOf(ping(1), initialized, toolCall(2, "who"), initialize(batchRevision), "[]"))
	if len(got) != 1 {
		t.Fatalf("got %s", got)
	}
	wantBatch(t, got[0], "0 -32600", "1 ok", "2 {local", "null -32600")

	// More members than can run at once.
	var pings, answers []string
	for id := 1; id <= maxBatch; id++ {
		pings, answers = append(pings, ping(id)), append(answers, fmt.Sprintf("%d ok", id))
	}
	slices.Sort(answers)
	wantBatch(t, replies(initialize(batchRevision), batchOf(pings...))[0], answers...)

	for _, refused := range [][]string{
		{initialize("2025-06-18"), batchOf(ping(1))},
		{initialize(batchRevision), batchOf()},
		{initialize(batchRevision), batchOf(slices.Repeat([]string{ping(1)}, maxBatch+1)...)},
	} {
		if got := replies(refused...); len(got) != 1 || !strings.HasPrefix(gist(got[0]), "null -32600") {
			t.Errorf("%.60s gave %s", refused[1], got)
		}
	}
}

func TestHTTPChargesAndAuditsEachMemberOfABatch(t *testing.T) {
	l := startHTTP(t, policy.Rate{PerMinute: 1, Burst: 2})
	got := l.post(l.ann, batchOf(toolCall(1, "who"), initialized, toolCall(2, "progress"), toolCall(3, "who"), initialize(batchRevision)))
	wantBatch(t, []byte(got.body), "0 -32600", "1 {ann", "2 done", "3 -32600 rate_limited")
	if got := l.post(l.ann, batchOf(initialized, cancellation(1)), "MCP-Protocol-Version", batchRevision); got.status != http.StatusAccepted || got.body != "" {
		t.Errorf("notifications alone got %+v", got)
	}
	if log := l.audited(); len(log) != 2 || log[0].Tool != "who" || log[0].Outcome != "rate_limited" {
		t.Errorf("audited %+v", log)
	}
}
