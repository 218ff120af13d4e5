package catalog

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/search"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/disk"
)

// heldStore keeps a sweep from reading until it is let go.
type heldStore struct {
	*disk.Store
	sweeping, letGo chan struct{}
}

func (s heldStore) ReadAll(ctx context.Context, paths []string, maxBytes int64, each func(int, []byte, error)) error {
	if len(paths) > 1 {
		close(s.sweeping)
		<-s.letGo
	}
	return s.Store.ReadAll(ctx, paths, maxBytes, each)
}

func TestOneSearchOvertakesAFirstSweep(t *testing.T) {
	for name, want := range map[string][]string{"as listed": {"Roses.md"}, "after a write of ours": {"New.md", "Roses.md"}} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			write := func(path, text string) {
				if err := os.WriteFile(filepath.Join(root, path), []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			for i := range worthGlancing>>20 + 1 {
				write(fmt.Sprint(i, ".md"), strings.Repeat(".", 1<<20))
			}
			write("Roses.md", "tulips")
			write("Secret.md", "tulips")
			guard, err := policy.NewGuard(policy.Paths{Deny: []string{"Secret.md"}})
			if err != nil {
				t.Fatal(err)
			}
			files := heldStore{disk.New(root), make(chan struct{}), make(chan struct{})}
			c := New(files, guard, 2<<20, slog.New(slog.DiscardHandler))
			swept, began := make(chan error), time.Now()
			go func() { swept <- c.Refresh(t.Context(), began) }()
			<-files.sweeping
			if len(want) > 1 {
				write("New.md", "tulips")
				c.Record([]Write{{To: "New.md", Rewritten: true, Data: []byte("tulips")}})
			}

			query, _ := search.ParseQuery("tulips", false)
			request := search.Search{Query: query, Order: index.ByPath, Page: index.Page{Limit: 10}}
			var got []string
			glance, _ := c.Glance(t.Context(), began, request.Sieve())
			if glance == nil {
				t.Fatal("there is no glance")
			}
			err = glance.Read(c.Scope(nil), func(v *index.View) error {
				found, err := search.Run(t.Context(), v, request)
				for _, hit := range found.Hits {
					got = append(got, hit.Path)
				}
				return err
			})
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("got %v, %v; want %v", got, err, want)
			}
			if again, _ := c.Glance(t.Context(), began, request.Sieve()); again != nil {
				t.Error("a second search held up the sweep")
			}
			close(files.letGo)
			if c.Close(); !c.Filled() {
				t.Error("closing did not wait for the sweep, so no start would ever be warm")
			}
			<-swept
		})
	}
}
