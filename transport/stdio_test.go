package transport

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"

	"github.com/mark3labs/mcp-go/mcp"
)

func serveText(t *testing.T, input string, limit int64) (gists []string) {
	t.Helper()
	var out bytes.Buffer
	if err := ServeStdio(t.Context(), newToyServer().MCPServer, strings.NewReader(input), &out, limit); err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(out.Bytes()) {
		gists = append(gists, gist(line))
	}
	return gists
}

func TestStdioAnswersEachLineAndCarriesOn(t *testing.T) {
	padding := strings.Repeat(`x\"id\":9,`, 30000)
	for name, test := range map[string]struct{ input, want string }{
		"the caller":       {toolCall(1, "who"), "1 {local stdio }"},
		"BOM and CRLF":     {"\uFEFF" + ping(1) + "\r", "1 ok"},
		"blank lines":      {"\n \t\r\n  " + ping(1) + " \n", "1 ok"},
		"broken JSON":      {`{"jsonrpc":"2.0","id":1,"meth`, "null -32700"},
		"plain words":      {"hello", "null -32700"},
		"a batch":          {"[" + ping(1) + "]", "null -32600 invalid_argument: JSON-RPC batches"},
		"not UTF-8":        {`{"jsonrpc":"2.0","id":1,"method":"ping","params":{"a":"caf` + "\xe9" + `"}}`, "1 -32600 invalid_argument: the request is not UTF-8"},
		"an object as id":  {`{"jsonrpc":"2.0","id":{"a":1},"method":"ping"}`, "null -32600 invalid_argument: a request's id"},
		"an escaped name":  {`{"jsonrpc":"2.0","\u0069d":"a\"b","method":"ping"}`, `"a\"b" ok`},
		"a stray reply":    {`{"jsonrpc":"2.0","id":5,"error":{"code":1,"message":""}}` + "\n" + ping(1), "1 ok"},
		"a panic":          {toolCall(1, "panic"), "1 -32603 internal: the server failed"},
		"long, id first":   {`{"id":1,"params":{"id":8,"a":"` + padding + `"}}`, "1 -32600 too_large: the request is over limits.requestBytes (1000 bytes)"},
		"long, id last":    {`{"params":{"id":8,"a":"` + padding + `"},"id":"z"}`, `"z" -32600 too_large`},
		"long, with no id": {padding, "null -32600 too_large"},
	} {
		t.Run(name, func(t *testing.T) {
			got := serveText(t, test.input+"\n"+ping(2), 1000)
			rest := slices.DeleteFunc(slices.Clone(got), func(g string) bool { return g == "2 ok" })
			if len(got) != 2 || len(rest) != 1 || !strings.HasPrefix(rest[0], test.want) {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestStdioLimitIsExact(t *testing.T) {
	size := int64(len(ping(1)))
	if got := serveText(t, "\uFEFF"+ping(1)+"\r\n", size); !slices.Equal(got, []string{"1 ok"}) {
		t.Errorf("at the limit: %q", got)
	}
	if got := serveText(t, ping(1), size-1); len(got) != 1 || !strings.Contains(got[0], "too_large") {
		t.Errorf("past the limit: %q", got)
	}
}

func TestStdioWritesProgressBeforeItsReply(t *testing.T) {
	want := append(slices.Repeat([]string{"notifications/progress"}, 3), "1 done")
	for range 200 {
		if got := serveText(t, toolCall(1, "progress"), 1000); !slices.Equal(got, want) {
			t.Fatalf("got %q", got)
		}
	}
}

// stdioClient talks to a server inside a synctest bubble.
type stdioClient struct {
	*toyServer
	in      *io.PipeWriter
	out     *io.PipeReader
	stop    context.CancelFunc
	replies chan string
	done    chan error
}

func withStdio(t *testing.T, test func(*testing.T, *stdioClient)) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		serverIn, in := io.Pipe()
		out, serverOut := io.Pipe()
		defer in.Close()
		defer out.Close()
		c := &stdioClient{newToyServer(), in, out, stop, make(chan string, 10000), make(chan error, 1)}
		go func() { c.done <- serveStdio(ctx, c.MCPServer, serverIn, serverOut, 1000) }()
		go func() {
			for lines := bufio.NewScanner(out); lines.Scan(); {
				c.replies <- gist(lines.Bytes())
			}
		}()
		test(t, c)
	})
}

// send returns once the server has done all that it can.
func (c *stdioClient) send(lines ...string) {
	go func() { _, _ = io.WriteString(c.in, strings.Join(lines, "\n")+"\n") }()
	synctest.Wait()
}

func (c *stdioClient) received() (gists []string) {
	synctest.Wait()
	for range len(c.replies) {
		gists = append(gists, <-c.replies)
	}
	return gists
}

func holdCalls(count int) (calls []string) {
	for id := range count {
		calls = append(calls, toolCall(id, "hold"))
	}
	return calls
}

func TestStdioBoundsCallsAndStillSeesCancellations(t *testing.T) {
	withStdio(t, func(t *testing.T, c *stdioClient) {
		c.send(holdCalls(300)...)
		if len(c.started) != maxRunningCalls {
			t.Errorf("%d calls are running", len(c.started))
		}
		c.send(cancellation(299), cancellation(0), cancellation(12345))
		if got := c.received(); len(c.cancelled) != 1 || len(got) != 0 {
			t.Errorf("%d cancelled, replies %q", len(c.cancelled), got)
		}
		close(c.release)
		if got := c.received(); len(got) != 298 || len(c.started) != 299 {
			t.Errorf("%d replies to %d started calls", len(got), len(c.started))
		}
	})
}

func TestStdioAnswersEverythingUncancelledAtEOF(t *testing.T) {
	withStdio(t, func(t *testing.T, c *stdioClient) {
		const calls = maxWaitingCalls + 500
		go func() {
			_, _ = io.WriteString(c.in, strings.Join(holdCalls(calls), "\n"))
			_ = c.in.Close()
		}()
		synctest.Wait()
		close(c.release)
		for range calls {
			<-c.started
		}
		if err, got := <-c.done, c.received(); err != nil || len(got) != calls || len(c.cancelled) > 0 {
			t.Errorf("%d replies, %d cancelled, %v", len(got), len(c.cancelled), err)
		}
	})
}

func TestStdioSubscriptionsHoldNeitherSlotsNorTheExit(t *testing.T) {
	withStdio(t, func(t *testing.T, c *stdioClient) {
		for id := range maxListeners + 1 {
			c.send(strings.Replace(listenRequest, `"listen"`, `"`+string(rune('a'+id))+`"`, 1))
		}
		c.send(ping(1))
		got := c.received()
		if len(got) != maxListeners+2 || !strings.Contains(got[maxListeners], "too many open subscriptions") || got[maxListeners+1] != "1 ok" {
			t.Errorf("got %q", got)
		}
		_ = c.in.Close()
		if err := <-c.done; err != nil || len(c.received()) != maxListeners {
			t.Errorf("the subscriptions were not closed: %v", err)
		}
	})
}

func TestStdioStopsButWaitsForARunningWrite(t *testing.T) {
	withStdio(t, func(t *testing.T, c *stdioClient) {
		c.send(toolCall(1, "write"), toolCall(2, "hold"))
		c.stop()
		if got := c.received(); len(c.done) > 0 || !slices.Equal(got, []string{"2 cancelled"}) {
			t.Errorf("returned: %v, replies %q", len(c.done) > 0, got)
		}
		close(c.release)
		if err, got := <-c.done, c.received(); err != nil || !slices.Equal(got, []string{"1 written"}) {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestStdioStopsWhenItsClientReadsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		unread, out := io.Pipe()
		defer unread.Close()
		go func() {
			synctest.Wait()
			stop()
		}()
		if err := serveStdio(ctx, newToyServer().MCPServer, strings.NewReader(ping(1)), out, 1000); err != nil {
			t.Error(err)
		}
	})
}

func TestStdioReportsAFailedRead(t *testing.T) {
	broken := errors.New("broken")
	if err := ServeStdio(t.Context(), newToyServer().MCPServer, iotest.ErrReader(broken), io.Discard, 1000); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func TestStdioLogsAPanicAndKeepsItFromTheClient(t *testing.T) {
	var logged bytes.Buffer
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	if got := serveText(t, toolCall(1, "panic"), 1000); len(got) != 1 || strings.Contains(got[0], "private detail") {
		t.Errorf("the client got %q", got)
	}
	for _, want := range []string{"a request panicked", "private detail", "newToyServer"} {
		if !strings.Contains(logged.String(), want) {
			t.Errorf("the log lacks %q: %s", want, &logged)
		}
	}
}

func TestEveryReplyIsOneLine(t *testing.T) {
	text := []mcp.Content{mcp.NewTextContent("a\nb")}
	for want, structured := range map[string]any{
		`"id" a` + "\nb": json.RawMessage("{\n}"),
		`"id" -32603 internal: the result could not be encoded`: make(chan int),
	} {
		var line bytes.Buffer
		result := &mcp.CallToolResult{Content: text, StructuredContent: structured}
		encodeLine(&line, mcp.NewJSONRPCResultResponse(mcp.NewRequestId("id"), result))
		if gist(line.Bytes()) != want || strings.Count(line.String(), "\n") != 1 {
			t.Errorf("got %s, want %s", &line, want)
		}
	}
}

func FuzzEnvelopeAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{ping(1), listenRequest, `{"a":[{"id":2}],"id" : "x\\"}`, `{"id":1,"id":[]}`, `}{"id":1`} {
		f.Add([]byte(seed), 7)
	}
	f.Fuzz(func(t *testing.T, line []byte, piece int) {
		var scanner envelopeScanner
		for part := range slices.Chunk(line, max(piece, 1)) {
			scanner.scan(part)
		}
		got := scanner.envelope()
		var members map[string]json.RawMessage
		if json.Unmarshal(line, &members) != nil || len(line) > maxMemberBytes {
			return
		}
		if !bytes.Equal(got.id, usableID(members["id"])) || got.method != unquote(members["method"]) {
			t.Errorf("id %s, method %q", got.id, got.method)
		}
	})
}

func BenchmarkStdioRoundTrip(b *testing.B) {
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	defer in.Close()
	go func() { _ = ServeStdio(b.Context(), newToyServer().MCPServer, serverIn, serverOut, 1000) }()
	replies, request := bufio.NewReader(out), []byte(ping(0)+"\n")
	for id := 0; b.Loop(); id++ {
		_, _ = in.Write(request)
		if _, err := replies.ReadSlice('\n'); err != nil {
			b.Fatal(err)
		}
		request = []byte(toolCall(id, "who") + "\n")
	}
}
