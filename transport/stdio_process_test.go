//go:build unix

package transport

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
)

const roleVariable = "TRANSPORT_TEST_ROLE"

// TestMain lets the test binary act as a server, or as a client that starts one.
func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "server":
		s := newToyServer()
		s.AddTool(mcp.NewTool("outlast"), func(ctx context.Context, _ mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			fmt.Fprintln(os.Stderr, "started")
			<-ctx.Done()
			fmt.Fprintln(os.Stderr, "finished")
			return mcp.NewToolResultText(""), nil
		})
		fmt.Fprintln(os.Stderr, "returned", ServeStdio(context.Background(), s.MCPServer, os.Stdin, os.Stdout, 1000))
	case "parent":
		server := inRole("server")
		server.Stdin, server.Stdout, server.Stderr = os.Stdin, os.Stdout, os.Stderr
		_ = server.Run()
	default:
		m.Run()
	}
}

func inRole(role string) *exec.Cmd {
	command := exec.Command(os.Args[0])
	command.Env = append(os.Environ(), roleVariable+"="+role)
	return command
}

func TestStdioProcessFinishesItsCallAndExits(t *testing.T) {
	for name, role := range map[string]string{"when stdout is closed": "server", "when its parent is killed": "parent"} {
		t.Run(name, func(t *testing.T) {
			pipe := func() (r, w *os.File) {
				r, w, err := os.Pipe()
				if err != nil {
					t.Fatal(err)
				}
				t.Cleanup(func() { _, _ = r.Close(), w.Close() })
				return r, w
			}
			stdin, requests := pipe()
			replies, stdout := pipe()
			events, stderr := pipe()
			process := inRole(role)
			process.Stdin, process.Stdout, process.Stderr = stdin, stdout, stderr
			if err := process.Start(); err != nil {
				t.Fatal(err)
			}
			defer func() { _ = process.Wait() }()
			defer requests.Close()
			_ = stderr.Close()

			fmt.Fprintln(requests, toolCall(1, "outlast"))
			log := bufio.NewReader(events)
			if line, _ := log.ReadString('\n'); line != "started\n" {
				t.Fatalf("got %q", line)
			}
			if role == "parent" {
				_ = process.Process.Kill()
			} else {
				_ = replies.Close()
				fmt.Fprintln(requests, ping(2))
			}
			rest := make(chan []byte, 1)
			go func() {
				data, _ := io.ReadAll(log)
				rest <- data
			}()
			if got := string(receive(t, rest)); got != "finished\nreturned <nil>\n" {
				t.Errorf("got %q", got)
			}
		})
	}
}
