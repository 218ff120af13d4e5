package markdown_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

func corpus(t testing.TB, folder string) string {
	t.Helper()
	root := os.Getenv("VAULT_CORPUS")
	if root == "" {
		t.Skip("VAULT_CORPUS is not set")
	}
	return filepath.Join(root, folder)
}

// recording is a note with the metadata that the real Obsidian found in it.
type recording struct {
	FileContents         string
	ParseFrontMatterTags []string
	CachedMetadata       struct {
		Frontmatter                                                map[string]any
		Headings, Links, Embeds, FrontmatterLinks, Tags, ListItems []struct {
			Heading, Link, Original, Tag, Task string
			Level                              int
			Position                           struct{ Start struct{ Line int } }
		}
	}
}

func (r recording) facts() []string {
	var facts []string
	cache := r.CachedMetadata
	for _, h := range cache.Headings {
		facts = append(facts, fmt.Sprintln("heading", h.Position.Start.Line+1, h.Level, h.Heading))
	}
	for _, l := range slices.Concat(cache.Links, cache.Embeds) {
		facts = append(facts, fmt.Sprintln("link", l.Position.Start.Line+1, l.Link, l.Original))
	}
	for _, l := range cache.FrontmatterLinks {
		facts = append(facts, fmt.Sprintln("property link", l.Link, l.Original))
	}
	for _, tag := range cache.Tags {
		facts = append(facts, fmt.Sprintln("tag", tag.Position.Start.Line+1, tag.Tag))
	}
	for _, tag := range r.ParseFrontMatterTags {
		facts = append(facts, fmt.Sprintln("property tag", tag))
	}
	for _, item := range cache.ListItems {
		if item.Task != "" {
			facts = append(facts, fmt.Sprintln("task", item.Position.Start.Line+1, item.Task))
		}
	}
	return slices.Sorted(slices.Values(facts))
}

func facts(doc *markdown.Doc) []string {
	var facts []string
	for _, h := range doc.Headings {
		facts = append(facts, fmt.Sprintln("heading", h.Line, h.Level, h.Text))
	}
	for _, l := range doc.Links {
		if l.InProperty {
			facts = append(facts, fmt.Sprintln("property link", l.Target+l.Subpath, l.Span.In(doc.Text)))
		} else {
			facts = append(facts, fmt.Sprintln("link", l.Line, l.Target+l.Subpath, l.Span.In(doc.Text)))
		}
	}
	for _, tag := range doc.Tags {
		if tag.InProperty {
			facts = append(facts, fmt.Sprintln("property tag", "#"+tag.Name))
		} else {
			facts = append(facts, fmt.Sprintln("tag", tag.Line, "#"+tag.Name))
		}
	}
	for _, task := range doc.Tasks {
		facts = append(facts, fmt.Sprintln("task", task.Line, string(task.Status)))
	}
	return slices.Sorted(slices.Values(facts))
}

func TestScanAgreesWithObsidian(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(corpus(t, "obsidian-metadata"), "*.json"))
	if len(files) == 0 {
		t.Fatal("no recordings found")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			var want recording
			if err := json.Unmarshal(data, &want); err != nil {
				t.Fatal(err)
			}
			doc := markdown.Scan(want.FileContents)
			if got := facts(doc); !slices.Equal(got, want.facts()) {
				t.Errorf("got\n%v\nwant\n%v", got, want.facts())
			}
			var properties map[string]any
			if err := json.Unmarshal([]byte(asJSON(t, doc.Properties)), &properties); err != nil {
				t.Fatal(err)
			}
			if recorded := want.CachedMetadata.Frontmatter; len(properties)+len(recorded) > 0 && !reflect.DeepEqual(properties, recorded) {
				t.Errorf("properties %v, want %v", properties, recorded)
			}
		})
	}
}

func asJSON(t testing.TB, v json.Marshaler) string {
	t.Helper()
	data, err := v.MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
