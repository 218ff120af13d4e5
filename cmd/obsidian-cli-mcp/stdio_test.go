package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

var builtProgram = flag.String("program", "", "a built program for the smoke tests, in place of the test binary")

// stdioClient speaks raw lines to the program, so that it can send what no library would.
type stdioClient struct {
	t      *testing.T
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr bytes.Buffer
}

type stdioReply struct {
	Error  *struct{ Message string }
	Result struct {
		ServerInfo struct{ Name string }
		Tools      []struct{ Name string }
		Content    []struct{ Text string }
		IsError    bool
	}
}

func connectStdio(t *testing.T, cmd *exec.Cmd) *stdioClient {
	t.Helper()
	c := &stdioClient{t: t, cmd: cmd}
	cmd.Stderr = &c.stderr
	out, err := cmd.StdoutPipe()
	c.check(err)
	c.out = bufio.NewReader(out)
	c.in, err = cmd.StdinPipe()
	c.check(err)
	c.check(cmd.Start())
	hung := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
	t.Cleanup(func() {
		c.in.Close()
		_ = cmd.Wait()
		hung.Stop()
	})
	hello := c.ask(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`)
	if hello.Result.ServerInfo.Name != programName {
		t.Fatalf("handshake = %+v", hello)
	}
	c.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return c
}

func (c *stdioClient) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *stdioClient) send(line string) {
	c.t.Helper()
	_, err := io.WriteString(c.in, line+"\n")
	c.check(err)
}

func (c *stdioClient) receive() (reply stdioReply) {
	c.t.Helper()
	line, err := c.out.ReadBytes('\n')
	if err != nil {
		exit := c.cmd.Wait()
		c.t.Fatalf("no reply (%v, %v): %s", err, exit, &c.stderr)
	}
	c.check(json.Unmarshal(line, &reply))
	return reply
}

func (c *stdioClient) ask(line string) stdioReply {
	c.t.Helper()
	c.send(line)
	return c.receive()
}

func (c *stdioClient) tools() (names []string) {
	for _, tool := range c.ask(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`).Result.Tools {
		names = append(names, tool.Name)
	}
	slices.Sort(names)
	return names
}

// failure returns the text of an error of either kind, or "".
func (r stdioReply) failure() string {
	if r.Error != nil {
		return r.Error.Message
	}
	if r.Result.IsError {
		return r.Result.Content[0].Text
	}
	return ""
}

func callLine(id int, tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, arguments)
}

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func folderContents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		var data []byte
		if err == nil && !entry.IsDir() {
			data, err = os.ReadFile(filepath.Join(dir, name))
		}
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

const defaultTools = `attachment_embed attachment_import backlinks_get canvas_add_edge canvas_add_node canvas_auto_layout
canvas_create canvas_open canvas_read canvas_remove canvas_upsert_edges canvas_upsert_nodes daily_append daily_open
file_delete file_import file_move file_read_binary_metadata file_rename folder_create note_append note_attach note_create
note_delete note_diff note_insert note_insert_at note_list note_move note_read note_rename note_replace note_replace_range
note_set_frontmatter note_transition outlinks_get task_create task_update tasks_list unresolved_links vault_search vault_tags`

func TestSmokeStdio(t *testing.T) {
	cmd := program(t)
	if *builtProgram != "" {
		cmd.Path = *builtProgram
	}
	c := connectStdio(t, cmd)
	if got := c.tools(); len(got) != 42 || !slices.Equal(got, strings.Fields(defaultTools)) {
		t.Errorf("the %d tools are not the 42 default ones: %q", len(got), got)
	}
	if c.ask(callLine(2, "obsidian_eval", `{"code":"1"}`)).failure() == "" {
		t.Error("obsidian_eval can be called")
	}
	if got := c.ask(callLine(3, "note_read", `{"path":"a"}`)).failure(); !strings.Contains(got, "--vault") {
		t.Errorf("with no vault, a call gave %q", got)
	}
	c.check(c.in.Close())
	c.check(cmd.Wait())
}

func TestBadInputChangesNothingAndServingGoesOn(t *testing.T) {
	t.Parallel()
	dir := folderWith(t, map[string]string{"vault/Plan.md": "keep\n", "vault/.obsidian/app.json": `{"key":"classified"}`, "outside.md": "classified"})
	cases := map[string]string{
		callLine(1, "note_append", `{"path":"Plan"}`):                              "content",
		callLine(2, "note_append", `{"path":"Plan","contnet":"x"}`):                "content",
		callLine(3, "note_append", `{"path":"Plan","content":"x","dryRun":"ok"}`):  "dryRun",
		callLine(4, "note_read", `{"path":"../outside.md"}`):                       "..",
		callLine(5, "note_create", `{"path":"../new.md"}`):                         "..",
		callLine(6, "note_read", `{"path":".OBSIDIAN/app.json"}`):                  "denied: ",
		callLine(7, "note_create", `{"path":".OBSIDIAN/new.md"}`):                  "denied: ",
		callLine(8, "note_raed", `{"path":"Plan"}`):                                "note_raed",
		callLine(9, "note_create", `{"content":"`+strings.Repeat("x", 5<<20)+`"}`): "limits.requestBytes",
		`{"jsonrpc":"2.0","id":10,"method":"tools/ca`:                              "",
		"\xff\xfe": "UTF-8",
	}
	link := filepath.Join(dir, "vault", "out.md")
	_ = os.Symlink(filepath.Join(dir, "outside.md"), link) // Wine only says that it has made one
	if _, err := os.Readlink(link); err == nil {
		cases[callLine(11, "note_read", `{"path":"out.md"}`)] = "denied: "
		cases[callLine(12, "note_append", `{"path":"out.md","content":"x"}`)] = "denied: "
	}
	before := folderContents(t, dir)
	c := connectStdio(t, program(t, "--vault", filepath.Join(dir, "vault")))
	for line, want := range cases {
		if got := c.ask(line).failure(); got == "" || !strings.Contains(got, want) || strings.Contains(got, "classified") {
			t.Errorf("%.150q gave the error %q, want one with %q", line, got, want)
		}
		if next := c.ask(callLine(99, "note_read", `{"path":"Plan"}`)); next.failure() != "" || !strings.Contains(next.Result.Content[0].Text, "keep") {
			t.Fatalf("after %.150q a read gave %+v", line, next)
		}
	}
	if after := folderContents(t, dir); !maps.Equal(before, after) {
		t.Errorf("files went from %q to %q", before, after)
	}
}

func TestAtEndOfInputEverythingSentIsAnsweredThenItExits(t *testing.T) {
	t.Parallel()
	vault := folderWith(t, map[string]string{"Log.md": ""})
	c := connectStdio(t, program(t, "--vault", vault))
	const writes = 10
	for id := range writes {
		c.send(callLine(id, "note_append", `{"path":"Log","content":"line"}`))
	}
	c.check(c.in.Close())
	for range writes {
		if failure := c.receive().failure(); failure != "" {
			t.Error(failure)
		}
	}
	if rest, _ := io.ReadAll(c.out); len(rest) > 0 {
		t.Errorf("stdout went on: %q", rest)
	}
	c.check(c.cmd.Wait())
	if text := folderContents(t, vault)["Log.md"]; strings.Count(text, "line") != writes {
		t.Errorf("the note holds %q", text)
	}
}

func TestASignalStopsTheServerCleanly(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send these signals")
	}
	t.Parallel()
	for _, signal := range []os.Signal{syscall.SIGTERM, os.Interrupt} {
		c := connectStdio(t, program(t, "--vault", t.TempDir()))
		c.check(c.cmd.Process.Signal(signal))
		c.check(c.cmd.Wait())
	}
}
