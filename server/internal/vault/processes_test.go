package vault_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/transport"
)

const childConfig, childState = "VAULT_TEST_CONFIG", "VAULT_TEST_STATE"

func TestAServerInAProcessOfItsOwn(t *testing.T) {
	var config server.Config
	if json.Unmarshal([]byte(os.Getenv(childConfig)), &config) != nil {
		t.Skip("runs as a child of the test of four servers")
	}
	started, err := vaulttest.NewServer(config, os.Getenv(childState))
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(transport.ServeStdio(t.Context(), started.MCP(), os.Stdin, os.Stdout, 1<<20), started.Close()); err != nil {
		t.Fatal(err)
	}
}

// appendThroughChild starts a server process and appends each line to a note over its stdio.
func appendThroughChild(ctx context.Context, config server.Config, stateDir, path string, lines []string) error {
	settings, err := json.Marshal(config)
	child := exec.CommandContext(ctx, os.Args[0], "-test.run=^TestAServerInAProcessOfItsOwn$")
	child.Env = append(os.Environ(), childConfig+"="+string(settings), childState+"="+stateDir)
	in, inErr := child.StdinPipe()
	out, outErr := child.StdoutPipe()
	if err := errors.Join(err, inErr, outErr, child.Start()); err != nil {
		return err
	}
	answers := bufio.NewReader(out)
	ask := func(id int, method, params, want string) error {
		_, sendErr := fmt.Fprintf(in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
		if answer, err := answers.ReadString('\n'); !strings.Contains(answer, want) {
			return errors.Join(fmt.Errorf("%s gave %q", params, answer), sendErr, err)
		}
		return nil
	}
	err = ask(0, "initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`, `"serverInfo"`)
	for i := 0; i < len(lines) && err == nil; i++ {
		err = ask(i+1, "tools/call", `{"name":"note_append","arguments":{"path":"`+path+`","content":"`+lines[i]+`"}}`, `"changeId"`)
	}
	return errors.Join(err, in.Close(), child.Wait())
}

func TestFourServersAppendingToOneNoteLoseNothing(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"Log.md": ""}, func(t *testing.T, v *vaulttest.Vault) {
		each := 200
		if v.App != nil && os.Getenv(everyStep) == "" {
			each = 15 // every call there starts a process
		}
		var (
			want    []string
			servers sync.WaitGroup
		)
		for n := range 4 {
			var lines []string
			for i := range each {
				lines = append(lines, fmt.Sprintf("server %d line %d", n, i))
			}
			want = append(want, lines...)
			// Two share each state folder, and all four the lock.
			stateDir := filepath.Join(filepath.Dir(v.StateDir), fmt.Sprint("state", n%2))
			servers.Go(func() {
				if err := appendThroughChild(t.Context(), v.Config, stateDir, "Log.md", lines); err != nil {
					t.Error(err)
				}
			})
		}
		servers.Wait()
		got := strings.Split(v.Read("Log.md"), "\n")
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Fatalf("the note holds %d lines, want each of %d once", len(got), len(want))
		}
	})
}
