package server_test

import (
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/embeddings/embeddingstest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/pdf/pdftest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func TestRankingCorrectionsPDFsAndVectorsAreAsIfHiddenFilesWereDeleted(t *testing.T) {
	t.Parallel()
	w := &twins{T: t, succeeded: map[string]bool{}, owners: [2]string{"\x00", "\x00"}}
	shown := vaulttest.Files{
		"Garden.md": "The garden and the studies of tea.\n", "Steel.md": "Harden the steel.\n", "Drive.md": "An automobile and tea.\n",
		"Bus.md": "Vehicle, tea, and frogs.\n", "Paper.pdf": pdftest.Make("A paper", "on steel"),
	}
	hidden := vaulttest.Files{
		"Private/Warden.md": "warden warden harden zebra\n", "Private/Car.md": "car\n", "Private/Hard.md": "harden\n",
		"Private/De.md": "Die study und der Garten\n", "Private/De2.md": "Die study und\n",
		"Private/Paper.pdf": pdftest.Make("steel quokka"), "Private/Scan.pdf": pdftest.Make(""),
	}
	for i := range w.both {
		endpoint := embeddingstest.Start(t, "car automobile vehicle", "tea", "frogs")
		v := vaulttest.New(t, "files", shown, func(c *server.Config) {
			c.Embeddings = server.EmbeddingsConfig{URL: endpoint.URL, Model: "m"}
			c.Profiles = map[string]server.Profile{"guest": {Paths: policy.Paths{Deny: []string{"Private"}}}}
		})
		for path, content := range hidden {
			if i == 0 {
				v.Write(path, content)
			}
		}
		v.PDFWorker = pdftest.Command(t)
		v.Restart()
		w.both[i] = v.As("ann", "guest")
	}
	w.call("vault_search", `{"query":"steel"}`) // counts what is unread and not embedded

	for _, v := range w.both {
		owner := *v
		owner.Caller = policy.Caller{Name: "local", Transport: policy.TransportCommand} // waits for background work
		owner.Call("vault_search", `{"query":"nowhere","mode":"exact"}`)
		owner.Call("vault_search", `{"query":"steel"}`).Want("warnings")
	}
	for _, query := range []string{"warden", "zebre", "quokka", "barden", "study", "car", "steel paper", "harden the garden"} {
		for _, mode := range []string{"auto", "best", "exact"} {
			w.call("vault_search", `{"query":"`+query+`","mode":"`+mode+`"}`)
		}
		w.call("vault_context", `{"query":"`+query+`"}`)
	}
	for _, path := range []string{"Paper.pdf", "Scan.pdf", "Private/Paper.pdf"} {
		w.call("note_read", `{"path":"`+path+`"}`)
		w.call("attachment_read", `{"path":"`+path+`"}`)
	}
	w.both[0].Call("vault_search", `{"query":"car"}`).Want("related.*.path", "Drive.md", "Bus.md")
}
