package derived

import (
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/pdf"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/pdf/pdftest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/catalog"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/disk"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

func pdfsOf(t *testing.T, files map[string]string) *PDFs {
	root := t.TempDir()
	for path, content := range files {
		if err := os.WriteFile(filepath.Join(root, path), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	reader := disk.New(root)
	c := catalog.New(reader, new(policy.Guard), 1<<20, slog.Default())
	t.Cleanup(c.Close)
	if err := c.Refresh(t.Context(), time.Now()); err != nil {
		t.Fatal(err)
	}
	p := newPDFs(source{c, c.Scope(nil), slog.Default()}, pdf.Worker{Command: pdftest.Command(t)}, reader, t.TempDir())
	t.Cleanup(p.close)
	return p
}

func TestAFileThatOverrunsItsFirstTryIsReadPatiently(t *testing.T) {
	t.Parallel()
	p := pdfsOf(t, map[string]string{"Book.pdf": pdftest.Make("book")})
	hasty := pdf.Worker{Command: pdftest.Command(t), Limit: time.Nanosecond}
	p.background, p.foreground = pdf.NewReader(hasty), pdf.NewReader(hasty)
	p.Wake()
	p.Wait(t.Context())
	p.slowJob.Wait(t.Context())
	if read := p.files(index.Note.Searched); len(read) != 1 {
		t.Errorf("read %v", read)
	}
	other := []byte(pdftest.Make("other"))
	if text, err := p.Text(t.Context(), "Other.pdf", store.Hash(other), other); err != nil || text != pdf.PageOf("other") {
		t.Errorf("got %q, %v", text, err)
	}
	if _, pages, err := p.Draw(t.Context(), other, 2, 20000); pages != 1 {
		t.Errorf("drawing: %d pages, %v", pages, err)
	}
}

func TestASlowFileHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	endless := pdftest.Endless()
	p := pdfsOf(t, map[string]string{"Endless.pdf": endless, "Larger.pdf": pdftest.Make(make([]string, 20)...)})
	p.archive.list().put("Endless.pdf", store.Hash([]byte(endless)), []byte(slowMark))
	p.Wake()
	p.Wait(t.Context())
	other := []byte(pdftest.Make("other"))
	if text, err := p.Text(t.Context(), "Other.pdf", store.Hash(other), other); err != nil || text != pdf.PageOf("other") {
		t.Errorf("got %q, %v", text, err)
	}
	if read := p.files(index.Note.Searched); len(read) != 1 || read[0].Path != "Larger.pdf" {
		t.Errorf("read %v", read)
	}
}
