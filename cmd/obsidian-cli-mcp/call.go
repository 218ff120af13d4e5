package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
)

func newCallCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "call TOOL [JSON | key=value... | -]",
		Short: "Call one tool and print its result as JSON",
		Long: `Call one tool, with the same checks, journal and audit log as a client's call.

Give the arguments as one JSON object, as key=value pairs, or as - to read a
JSON object from standard input. In a pair, write a list or an object as JSON.
A tool's error goes to standard error, and the exit status is 1.`,
		Example: `  obsidian-cli-mcp call vault_search query=meeting limit=5
  obsidian-cli-mcp call note_read '{"path": "Projects/Plan", "heading": "Goals"}'
  obsidian-cli-mcp call note_append path=Inbox content="- Call the bank" dryRun=true
  obsidian-cli-mcp call note_create - < arguments.json`,
		Args:              withUsage(cobra.MinimumNArgs(1)),
		ValidArgsFunction: g.completeTool,
		RunE: func(cmd *cobra.Command, args []string) error {
			l, err := g.load()
			if err != nil {
				return err
			}
			arguments, err := callArguments(args[1:], cmd.InOrStdin(), l.Config.Limits.RequestBytes)
			if err != nil {
				return err
			}
			var result json.RawMessage
			return l.withServerThen(func(srv *server.Server) (err error) {
				result, err = srv.Call(asCommand(cmd.Context()), args[0], arguments)
				return err
			}, func() error { return printJSON(cmd.OutOrStdout(), result) })
		},
	}
}

// asCommand marks ctx as the user's own, at this machine.
func asCommand(ctx context.Context) context.Context {
	return policy.WithCaller(ctx, policy.Caller{Name: "local", Transport: policy.TransportCommand})
}

// callArguments turns the words after the tool's name into a JSON object.
func callArguments(words []string, stdin io.Reader, maxBytes int64) (json.RawMessage, error) {
	if len(words) == 1 && words[0] == "-" {
		// PowerShell redirects as UTF-16, and Notepad adds a byte order mark.
		text := transform.NewReader(stdin, unicode.BOMOverride(transform.Nop))
		data, err := io.ReadAll(io.LimitReader(text, maxBytes+1))
		if err != nil {
			return nil, fmt.Errorf("reading the arguments: %w", err)
		}
		if int64(len(data)) > maxBytes {
			return nil, fmt.Errorf("too_large: the arguments are over limits.requestBytes (%d); send less, or raise it", maxBytes)
		}
		return jsonObject(data)
	}
	if len(words) == 1 && strings.HasPrefix(strings.TrimSpace(words[0]), "{") {
		return jsonObject([]byte(words[0]))
	}
	// Values stay text here: only the tool's schema knows whether 007 is a number.
	pairs := map[string]string{}
	for _, word := range words {
		key, value, ok := strings.Cut(word, "=")
		if !ok || key == "" {
			return nil, fmt.Errorf("invalid_argument: %q is not key=value; put quotes around a value with spaces, or give one JSON object", word)
		}
		if _, repeated := pairs[key]; repeated {
			return nil, fmt.Errorf(`invalid_argument: %q is given twice; write a list as JSON, such as '%s=["a","b"]'`, key, key)
		}
		if !utf8.ValidString(word) {
			return nil, errNotUTF8
		}
		pairs[key] = value
	}
	return json.Marshal(pairs)
}

var errNotUTF8 = errors.New("invalid_argument: the arguments are not UTF-8 text; convert them to UTF-8 first")

func jsonObject(data []byte) (json.RawMessage, error) {
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil, errNotUTF8
	}
	var object json.RawMessage
	if err := json.Unmarshal(data, &object); err != nil {
		return nil, fmt.Errorf(`invalid_argument: the arguments are not valid JSON (%w); write them like {"path": "Plan"}`, err)
	}
	if !bytes.HasPrefix(object, []byte("{")) {
		return nil, errors.New(`invalid_argument: the arguments must be a JSON object, such as {"path": "Plan"}`)
	}
	return object, nil
}

// completeTool offers the names of the tools, then the chosen tool's arguments.
func (g *globals) completeTool(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	var listing struct {
		Result struct {
			Tools []struct {
				Name        string
				InputSchema struct{ Properties map[string]json.RawMessage }
			}
		}
	}
	err := g.withServer(func(srv *server.Server) error {
		request := []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
		reply, err := json.Marshal(srv.MCP().HandleMessage(asCommand(cmd.Context()), request))
		if err != nil {
			return err
		}
		return json.Unmarshal(reply, &listing)
	})
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	var words []string
	for _, tool := range listing.Result.Tools {
		if len(args) == 0 {
			words = append(words, tool.Name)
		} else if tool.Name == args[0] {
			for _, name := range slices.Sorted(maps.Keys(tool.InputSchema.Properties)) {
				words = append(words, name+"=")
			}
			return words, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
		}
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}
