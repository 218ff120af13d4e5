package demo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
)

// tour prints only what the server answers and what is then on disk.
type tour struct {
	client *client.Client
	out    io.Writer
	vault  string
	// found is the note that the search put first, and change the last write.
	found, change string
}

type mutation struct {
	Path, ChangeID string
	Changes        []struct{ Path, Diff string }
}

func (t *tour) run(ctx context.Context) error {
	for i, step := range []struct {
		title string
		run   func(context.Context) error
	}{
		{"Search, with a typo", t.search},
		{"Read one section of the best match", t.read},
		{"Read a dashboard as Obsidian shows it, with no app running", t.render},
		{"Preview a new note", t.preview},
		{"Write it", t.create},
		{"Rename a note; its links and the dashboard's query follow", t.rename},
		{"Take that back", t.undo},
	} {
		fmt.Fprintf(t.out, "\n%d. %s\n", i+1, step.title)
		if err := step.run(ctx); err != nil {
			return fmt.Errorf("demo step %d: %w", i+1, err)
		}
	}
	fmt.Fprint(t.out, "\nThat is all; the sample vault is now removed. To connect your own:\n\n"+
		"   obsidian-cli-mcp doctor\n   obsidian-cli-mcp setup claude-desktop --write\n")
	return nil
}

func (t *tour) search(ctx context.Context) error {
	var reply struct {
		Corrected string
		Results   []struct {
			Path    string
			Matches []struct {
				Line int
				Text string
			}
		}
	}
	if err := t.call(ctx, "vault_search", `{"query": "which meeting settled the watreing", "mode": "best", "limit": 2}`, &reply); err != nil {
		return err
	}
	if len(reply.Results) == 0 {
		return errors.New("the search found nothing")
	}
	t.show("Understood as: " + reply.Corrected)
	t.found = reply.Results[0].Path
	for _, result := range reply.Results {
		t.show(result.Path)
		for _, match := range result.Matches {
			t.show(fmt.Sprintf("%4d: %s", match.Line, match.Text))
		}
	}
	return nil
}

func (t *tour) read(ctx context.Context) error {
	var reply struct{ Content string }
	if err := t.call(ctx, "note_read", fmt.Sprintf(`{"path": %q, "heading": "Decisions"}`, t.found), &reply); err != nil {
		return err
	}
	t.show(reply.Content)
	return nil
}

func (t *tour) render(ctx context.Context) error {
	var reply struct{ Content string }
	err := t.call(ctx, "note_read", `{"path": "Home", "render": true}`, &reply)
	t.show(reply.Content)
	return err
}

const newNote = `{"name": "Shopping list", "content": "For the [[Rooftop garden]]: timber and a timer.\n"%s}`

func (t *tour) preview(ctx context.Context) error {
	reply, err := t.mutate(ctx, "note_create", fmt.Sprintf(newNote, `, "dryRun": true`))
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(t.vault, reply.Path)); !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the dry run left %s behind", reply.Path)
	}
	t.show("On disk: no such file yet.")
	return nil
}

func (t *tour) create(ctx context.Context) error {
	var reply mutation
	if err := t.call(ctx, "note_create", fmt.Sprintf(newNote, ""), &reply); err != nil {
		return err
	}
	text, err := os.ReadFile(filepath.Join(t.vault, reply.Path))
	if err == nil {
		t.show(fmt.Sprintf("On disk, in %s: %s", reply.Path, text))
	}
	return err
}

func (t *tour) rename(ctx context.Context) error {
	var reply mutation
	err := t.call(ctx, "note_rename", `{"path": "Projects/Rooftop garden", "name": "Roof beds"}`, &reply)
	for _, change := range reply.Changes {
		t.show(change.Path)
		for line := range strings.Lines(change.Diff) {
			if strings.HasPrefix(line, "+") && !strings.HasPrefix(line, "+++") {
				t.show("  " + line)
			}
		}
	}
	t.change = reply.ChangeID
	return err
}

func (t *tour) undo(ctx context.Context) error {
	if err := t.call(ctx, "change_undo", fmt.Sprintf(`{"changeId": %q}`, t.change), &mutation{}); err != nil {
		return err
	}
	err := fs.WalkDir(sample, "vault", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		now, errNow := os.ReadFile(filepath.Join(t.vault, strings.TrimPrefix(path, "vault/")))
		original, errOriginal := sample.ReadFile(path)
		if err = errors.Join(errNow, errOriginal); err == nil && string(now) != string(original) {
			err = fmt.Errorf("%s differs from the original", path)
		}
		return err
	})
	if err == nil {
		t.show("On disk: every note of the sample is as it was, byte for byte.")
	}
	return err
}

// mutate calls a tool that changes the vault, and shows the differences.
func (t *tour) mutate(ctx context.Context, tool, arguments string) (mutation, error) {
	var reply mutation
	err := t.call(ctx, tool, arguments, &reply)
	for _, change := range reply.Changes {
		t.show(change.Diff)
	}
	return reply, err
}

func (t *tour) call(ctx context.Context, tool, arguments string, reply any) error {
	fmt.Fprintf(t.out, "   > %s %s\n", tool, arguments)
	var request mcp.CallToolRequest
	request.Params.Name, request.Params.Arguments = tool, json.RawMessage(arguments)
	result, err := t.client.CallTool(ctx, request)
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, content := range result.Content {
		text.WriteString(mcp.GetTextFromContent(content))
	}
	if result.IsError {
		return errors.New(text.String())
	}
	return json.Unmarshal([]byte(text.String()), reply)
}

func (t *tour) show(text string) {
	for line := range strings.SplitSeq(strings.Trim(text, "\n"), "\n") {
		fmt.Fprintln(t.out, strings.TrimRight("     "+line, " "))
	}
}
