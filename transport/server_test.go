package transport

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
)

// toyServer has tools whose timing a test controls.
type toyServer struct {
	*mcpserver.MCPServer
	started   chan struct{} // one for each call of hold or write
	cancelled chan struct{}
	release   chan struct{}
}

func newToyServer() *toyServer {
	s := &toyServer{
		MCPServer: mcpserver.NewMCPServer("toy", "1", mcpserver.WithToolCapabilities(true)),
		started:   make(chan struct{}, 1000),
		cancelled: make(chan struct{}, 1000),
		release:   make(chan struct{}),
	}
	add := func(name string, run func(ctx context.Context) string) {
		s.AddTool(mcp.NewTool(name), func(ctx context.Context, _ mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return mcp.NewToolResultText(run(ctx)), nil
		})
	}
	add("who", func(ctx context.Context) string {
		caller, _ := policy.CallerFrom(ctx)
		return fmt.Sprint(caller)
	})
	add("hold", func(ctx context.Context) string {
		s.started <- struct{}{}
		select {
		case <-s.release:
			return "released"
		case <-ctx.Done():
			s.cancelled <- struct{}{}
			return "cancelled"
		}
	})
	add("write", func(context.Context) string {
		s.started <- struct{}{}
		<-s.release
		return "written"
	})
	add("progress", func(ctx context.Context) string {
		for n := range 3 {
			_ = s.SendNotificationToClient(ctx, "notifications/progress", map[string]any{"progressToken": "p", "progress": n})
		}
		return "done"
	})
	add("panic", func(context.Context) string { panic("private detail") })
	return s
}

const modernMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},"io.modelcontextprotocol/clientInfo":{"name":"test","version":"1"}}`

const listenRequest = `{"jsonrpc":"2.0","id":"listen","method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},` + modernMeta + `}}`

func toolCall(id int, tool string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q}}`, id, tool)
}

func cancellation(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

func ping(id int) string { return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"ping"}`, id) }

// gist reduces a message to its id and its text, method or error.
func gist(line []byte) string {
	var m struct {
		ID     json.RawMessage
		Method string
		Result struct{ Content []struct{ Text string } }
		Error  *struct {
			Code    int
			Message string
		}
	}
	switch err := json.Unmarshal(line, &m); {
	case err != nil:
		return "not JSON: " + string(line)
	case m.Method != "":
		return m.Method
	case m.Error != nil:
		return fmt.Sprintf("%s %d %s", m.ID, m.Error.Code, m.Error.Message)
	case len(m.Result.Content) > 0:
		return fmt.Sprintf("%s %s", m.ID, m.Result.Content[0].Text)
	}
	return string(m.ID) + " ok"
}

// receive turns a hang into a failure.
func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(time.Minute):
		t.Fatal("nothing arrived")
		panic("unreachable")
	}
}
