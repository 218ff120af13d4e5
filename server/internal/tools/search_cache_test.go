package tools_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/pdf/pdftest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

// derivedFiles returns the PDF texts and vectors in the cache of a vault's server.
func derivedFiles(v *vaulttest.Vault) (contents []string) {
	files, err := vaulttest.ReadFolder(filepath.Dir(v.StateDir))
	if err != nil {
		v.T.Fatalf("%v", err)
	}
	for path, content := range files {
		if strings.Contains(path, "/derived/") && content != "" {
			contents = append(contents, content)
		}
	}
	return contents
}

func TestTextAndVectorsAreDerivedOnceAndErasedByAHardDelete(t *testing.T) {
	t.Parallel()
	v, endpoint := withEndpoint(t, "files", func(c *server.Config) { c.Delete.Mode = "hard" })
	v.Write("Manual.pdf", pdftest.Make("Cover", "Servicing the automobile"))
	withWorker(t, v)
	find := func(want ...string) {
		t.Helper()
		asCommand(v).Call("vault_search", `{"query":"nowhere","mode":"exact"}`)
		asCommand(v).Call("vault_search", `{"query":"vehicle","mode":"best"}`).Want("results.*.path", want...).Want("warnings")
	}
	find("Errands.md", "Manual.pdf", "Train.md")
	v.Call("vault_search", `{"query":"vehicle","mode":"best"}`).Want("results.1.matches.*.page", "2")
	endpoint.Take()

	// Neither another process nor another name needs a worker or the endpoint.
	v.PDFWorker = []string{filepath.Join(v.StateDir, "absent")}
	v.Restart()
	v.Call("file_move", `{"path":"Manual.pdf","to":"Book.pdf"}`)
	v.Call("file_move", `{"path":"Train.md","to":"Rail.md"}`)
	find("Book.pdf", "Errands.md", "Rail.md")
	v.Call("note_read", `{"path":"Book.pdf"}`).Want("totalPages", "2")
	if sent := endpoint.Take(); !slices.Equal(sent, []string{"vehicle"}) || len(derivedFiles(v)) != 5 {
		t.Errorf("sent %q, and kept %q", sent, derivedFiles(v))
	}

	v.Call("file_delete", `{"path":"Book.pdf","confirm":true}`)
	v.Call("file_delete", `{"path":"Rail.md","confirm":true}`)
	if kept := derivedFiles(v); len(kept) != 2 || strings.Contains(strings.Join(kept, ""), "Servicing") {
		t.Errorf("after the deletes, kept %q", kept)
	}
	find("Errands.md")

	v.Config.Embeddings.Model = "another"
	v.Restart()
	if find("Errands.md"); !slices.Contains(endpoint.Take(), "Frogs.") {
		t.Error("another model's vectors were used")
	}
}

func TestAWorkerThatFailsIsNamedAndNotBelieved(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"A.pdf": pdftest.Make("mildew")})
	v.PDFWorker = []string{filepath.Join(v.StateDir, "absent")}
	v.Restart()
	wantWarning(v, asCommand(v).Call("vault_search", `{"query":"mildew"}`), `could not read "A.pdf"`)
	v.Fail("note_read", `{"path":"A.pdf"}`, "internal", "did not start")
	withWorker(t, v)
	asCommand(v).Call("vault_search", `{"query":"mildew"}`).Want("total", "1")
}

func TestAHardDeleteErasesWhatWasDerivedUnderAnEarlierName(t *testing.T) {
	t.Parallel()
	v, _ := withEndpoint(t, "files", func(c *server.Config) { c.Delete.Mode = "hard" })
	v.Write("Manual.pdf", pdftest.Make("Servicing the automobile"))
	withWorker(t, v)
	asCommand(v).Call("vault_search", `{"query":"nowhere","mode":"exact"}`)
	asCommand(v).Call("vault_search", `{"query":"vehicle","mode":"best"}`).Want("total", "3")
	v.Restart()
	v.Call("note_append", `{"path":"Train","content":"And dinner."}`)
	for from, to := range map[string]string{"Manual.pdf": "Old/Book.pdf", "Train.md": "Old/Rail.md"} {
		v.Call("file_move", vaulttest.Args{"path": from, "to": to})
	}
	v.Call("file_delete", `{"path":"Old/Book.pdf","confirm":true}`)
	v.Call("file_delete", `{"path":"Old/Rail.md","confirm":true}`)
	if kept := derivedFiles(v); len(kept) != 2 {
		t.Errorf("kept %q", kept)
	}
}

func TestACommandSearchesThePDFsThatWereReadBefore(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", papers)
	withWorker(t, v)
	v.Call("note_read", `{"path":"Roses.pdf"}`)
	v.Restart()
	found := asCommand(v).Call("vault_search", `{"query":"roses","sort":"path"}`).Want("results.*.path", "Garden.md", "Papers/Roses.pdf")
	wantWarning(v, found, "3 PDFs are still unread")
}
