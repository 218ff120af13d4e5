package tools_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/pdf/pdftest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

var papers = vaulttest.Files{
	"Papers/Roses.pdf": pdftest.Make("On roses", "", "Diseases\nMildew spreads in still air.\nPrune to let it move."),
	"Scan.PDF":         pdftest.Make(""),
	"Locked.pdf":       pdftest.Encrypted(),
	"Page.pdf":         "<html>Not found</html>",
	"Gone.pdf.md":      "About a paper\n",
	"Garden.md":        "The roses are red.\n",
}

func withWorker(t *testing.T, v *vaulttest.Vault) {
	v.PDFWorker = pdftest.Command(t)
	v.Restart()
}

// asCommand is a caller whose searches wait for background work.
func asCommand(v *vaulttest.Vault) *vaulttest.Vault {
	command := *v
	command.Caller.Transport = policy.TransportCommand
	return &command
}

func TestAPDFIsReadAndDrawnByPage(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, papers, func(t *testing.T, v *vaulttest.Vault) {
		withWorker(t, v)
		const third = "[Page 3]\nDiseases\nMildew spreads in still air.\nPrune to let it move.\n\n"
		whole := v.Call("note_read", `{"path":"Papers/Roses.pdf"}`).Want("content", "[Page 1]\nOn roses\n\n"+third).Want("totalPages", "3")
		wantWarning(v, whole, "no text on page 2")
		v.Call("note_read", `{"path":"[[Roses.pdf#page=3]]"}`).Want("content", third).Want("startPage", "3").Want("warnings")
		v.Call("note_read", `{"path":"Roses.pdf","startPage":3,"endPage":9}`).Want("content", third).Want("endPage", "3")
		wantWarning(v, v.Call("note_read", `{"path":"Scan.PDF"}`).Want("content", ""), "attachment_read")
		v.Call("note_read", `{"path":"Gone.pdf"}`).Want("path", "Gone.pdf.md")
		wantWarning(v, v.Call("note_read", `{"paths":["Scan.PDF","Garden"]}`).Want("notes.*.path", "Garden.md"), "by itself")
		v.Fail("note_read", `{"path":"Roses.pdf","startPage":4}`, "invalid_argument", "pages 1 to 3")
		v.Fail("note_read", `{"path":"Roses.pdf","heading":"Diseases"}`, "invalid_argument", "by page")
		v.Fail("note_read", `{"path":"Garden","startPage":1}`, "invalid_argument", "startLine")
		v.Fail("note_read", `{"path":"Locked.pdf"}`, "invalid_argument", "password")
		v.Fail("note_read", `{"path":"Page.pdf"}`, "invalid_argument", "damaged")
		v.Fail("note_read", `{"path":"Rose.pdf"}`, "not_found", "Papers/Roses.pdf")

		v.Call("attachment_read", `{"path":"Roses.pdf","page":2}`).Want("page", "2").Want("totalPages", "3").Want("height", "1568")
		v.Fail("attachment_read", `{"path":"Roses.pdf","page":4}`, "invalid_argument", "pages 1 to 3")
	})
}

func TestALongPDFContinuesByCursor(t *testing.T) {
	t.Parallel()
	var pages []string
	var want strings.Builder
	for i := range 12 {
		pages = append(pages, strings.TrimSpace(strings.Repeat(fmt.Sprintf("line of page %d\n", i+1), 25)))
		fmt.Fprintf(&want, "[Page %d]\n%s\n\n", i+1, pages[i])
	}
	v := vaulttest.New(t, "files", vaulttest.Files{"Long.pdf": pdftest.Make(pages...)}, func(c *server.Config) { c.Limits.ResultBytes = 1000 })
	withWorker(t, v)
	got := ""
	for cursor, more := "", true; more; more = cursor != "" {
		part := v.Call("note_read", vaulttest.Args{"path": "Long.pdf", "cursor": cursor})
		lines := strings.Split(strings.TrimSpace(part.Get("content")), "\n")
		for field, line := range map[string]string{"startPage": lines[0], "endPage": lines[len(lines)-1]} {
			if !strings.HasSuffix(strings.TrimSuffix(line, "]"), " "+part.Get(field)) {
				t.Errorf("%s is %s, at %q", field, part.Get(field), line)
			}
		}
		got, cursor = got+part.Get("content"), part.Get("nextCursor")
	}
	if got != want.String() {
		t.Errorf("the parts make %q", got)
	}
}

func TestSearchFindsAPDFOnceItIsReadAndNamesThePage(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, papers, func(t *testing.T, v *vaulttest.Vault) {
		withWorker(t, v)
		command := asCommand(v)
		wantWarning(v, command.Call("vault_search", `{"query":"roses"}`).Want("results.*.path", "Garden.md"), "4 PDFs are still unread")
		wantWarning(v, command.Call("vault_search", `{"query":"file:Roses","folder":"Papers"}`), "1 PDF is still unread")
		wantWarning(v, v.Call("vault_search", `{"query":"roses"}`), "4 PDFs are still unread")

		const match = `[{"line":2,"text":"Mildew spreads in still air.","page":3}]`
		command.Call("vault_search", `{"query":"mildew"}`).Want("results.*.matches", match)
		wantWarning(v, command.Call("vault_search", `{"query":"aphids"}`), `no text to search in "Locked.pdf", "Page.pdf", "Scan.PDF"`)
		v.Call("vault_search", `{"query":"mildwe","mode":"best"}`).Want("results.*.matches", match).Want("corrected", "mildew").Want("warnings")
		v.Call("vault_search", `{"query":"section:(roses mildew)"}`).Want("total", "0")
		v.Call("vault_context", `{"query":"how does mildew spread?"}`).Want("excerpts",
			`[{"path":"Papers/Roses.pdf","page":3,"startLine":1,"endLine":3,"text":"Diseases\nMildew spreads in still air.\nPrune to let it move."}]`)

		v.Call("note_create", vaulttest.Args{"path": "Q", "content": "```query\nmildew -file:Q\n```\n"})
		if shown := v.Call("note_read", `{"path":"Q","render":true}`).Get("content"); !strings.Contains(shown, "(Papers/Roses.pdf#page=3)") {
			t.Errorf("a query block shows %q", shown)
		}

		v.Call("file_move", `{"path":"Papers/Roses.pdf","to":"Moved.pdf"}`)
		command.Call("vault_search", `{"query":"mildew -file:Q"}`).Want("results.*.path", "Moved.pdf")
	})
}

func TestPDFsCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", papers, func(c *server.Config) { c.PDF.Enabled = false })
	withWorker(t, v)
	asCommand(v).Call("vault_search", `{"query":"mildew"}`).Want("total", "0").Want("warnings")
	v.Fail("note_read", `{"path":"Roses.pdf"}`, "invalid_argument", "pdf.enabled")
	v.Fail("attachment_read", `{"path":"Roses.pdf"}`, "invalid_argument", "pdf.enabled")
}
