package derived

import (
	"errors"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/embeddings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/embeddings/embeddingstest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
)

func TestADamagedEntryIsNoEntry(t *testing.T) {
	t.Parallel()
	s := newArchive(t.TempDir(), "kind")
	s.list().put("A.pdf", "one", []byte("text"))
	file := filepath.Join(s.dir, entryName("A.pdf", "one"))
	whole, err := os.ReadFile(file)
	if err != nil || string(s.get("A.pdf", "one")) != "text" {
		t.Fatalf("got %q, %v", whole, err)
	}
	for i := range whole {
		flipped := []byte(string(whole))
		flipped[i] ^= 1
		for _, damaged := range [][]byte{whole[:i], flipped} {
			if err := os.WriteFile(file, damaged, 0o600); err != nil || s.get("A.pdf", "one") != nil {
				t.Fatalf("%q was taken (%v)", damaged, err)
			}
		}
	}
}

func TestErasingReachesEveryCacheVersionAndNameAndWorkInProgress(t *testing.T) {
	t.Parallel()
	caches := t.TempDir()
	ours, theirs := newArchive(filepath.Join(caches, "a"), "pdf"), newArchive(filepath.Join(caches, "b"), "vectors")
	ours.list().put("Secret.md", "older", []byte("x"))
	ours.list().put("Kept.md", "other", []byte("x"))
	theirs.list().put("Before renaming.md", "latest", []byte("x"))
	theirs.list().put("Before that.md", "oldest", []byte("x"))
	remaining := func() ([]index.File, error) {
		return []index.File{{Path: "Kept.md"}, {Path: "Before renaming.md"}}, nil
	}
	if err := erase(caches, map[string]string{"Secret.md": "latest"}, remaining); err != nil {
		t.Fatal(err)
	}
	theirs.list().put("Secret.md", "latest", []byte("x"))
	if left := ours.list().byContent; len(left) != 1 || left["other"] == "" || len(theirs.list().byContent) > 0 {
		t.Errorf("left %v and %v", left, theirs.list().byContent)
	}
}

func TestAArchiveKeepsOneVersionOfEachFileThatIsThere(t *testing.T) {
	t.Parallel()
	s := newArchive(t.TempDir(), "kind")
	for _, entry := range [][2]string{{"A", "1"}, {"A", "2"}, {"Gone", "3"}} {
		s.list().put(entry[0], entry[1], []byte("x"))
	}
	if s.prune(func() []index.File { return nil }); len(s.list().byContent) != 2 {
		t.Errorf("with the vault's disk away, left %v", s.list().byContent)
	}
	if s.prune(func() []index.File { return []index.File{{Path: "A"}} }); len(s.list().byContent) != 1 || s.get("A", "2") == nil {
		t.Errorf("left %v", s.list().byContent)
	}
}

func TestAHangingEndpointDelaysOneSearchAndItsLateAnswerIsKept(t *testing.T) {
	t.Parallel()
	endpoint, loaded := embeddingstest.Start(t), make(chan struct{})
	endpoint.Override(func(w http.ResponseWriter, _ *http.Request) {
		<-loaded
		_, _ = w.Write([]byte(`{"data":[{"embedding":[1]}]}`))
	})
	client, err := embeddings.NewClient(embeddings.Endpoint{URL: endpoint.URL, Model: "m"})
	if err != nil {
		t.Fatal(err)
	}
	v := newVectors(source{logger: slog.Default()}, client, "")
	first := v.question("first")
	first.due = time.Now().Add(-time.Second)
	for _, text := range []string{"first", "second"} {
		if _, err := v.Ask(t.Context(), text); !errors.Is(err, errSlow) || len(v.questions.latest) != 1 {
			t.Errorf("%s: %v, with %d requests made", text, err, len(v.questions.latest))
		}
	}
	close(loaded)
	<-first.done
	if meaning, err := v.Ask(t.Context(), "first"); err != nil || meaning.probe != first.probe {
		t.Errorf("the late answer was not used: %v", err)
	}
}
