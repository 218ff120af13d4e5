package tools_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/embeddings/embeddingstest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

var (
	teaSection = "# Tea\n" + strings.Repeat("Steep the oolong briefly. ", 10) + "\n\n"
	errands    = vaulttest.Files{
		"Errands.md":       teaSection + "# Saturday\nThe automobile needs oil.\n",
		"Train.md":         "Lunch in the dining car.\n",
		"Pond.md":          "Frogs.\n",
		"Private/Crash.md": "The vehicle was wrecked.\n",
	}
)

func withEndpoint(t *testing.T, backend string, options ...vaulttest.Option) (*vaulttest.Vault, *embeddingstest.Endpoint) {
	endpoint := embeddingstest.Start(t, "car automobile vehicle", "tea oolong")
	return vaulttest.New(t, backend, errands, append(options, func(c *server.Config) {
		c.Embeddings, c.Paths.Deny = server.EmbeddingsConfig{URL: endpoint.URL, Model: "m"}, []string{"Private"}
	})...), endpoint
}

func TestSearchModes(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, errands, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("vault_search", `{"query":"froggs"}`).Want("total", "0").Want("related.*.path", "Pond.md").Want("corrected", "frogs")
		v.Call("vault_search", `{"query":"frogs toads","mode":"exact"}`).Want("total", "0").Want("related")
		v.Fail("vault_search", `{"query":"\"frogs"}`, "invalid_argument", `mode "best"`)
		v.Fail("vault_search", `{"query":" ","mode":"best"}`, "invalid_argument", "empty")
		v.Call("vault_search", vaulttest.Args{"query": `"froggs ` + strings.Repeat("and (so) on ", 20000), "mode": "best"}).
			Want("results.0.path", "Pond.md").Want("partial", "true")
		v.Call("vault_context", `{"query":"froggs"}`).Want("excerpts.*.text", "Frogs.").Want("corrected", "frogs")
	})
}

func TestMeaningFindsOtherWordsAndSendsNothingHidden(t *testing.T) {
	t.Parallel()
	for _, backend := range vaulttest.Backends {
		v, endpoint := withEndpoint(t, backend)
		v.Call("vault_search", `{"query":"car","mode":"exact"}`).Want("results.*.path", "Train.md")
		v.Call("vault_search", `{"query":"car -path:Pond"}`).Want("related")
		if sent := endpoint.Take(); sent != nil {
			t.Errorf("sent %q", sent)
		}
		wantWarning(v, v.Call("vault_search", `{"query":"car","mode":"best"}`), "3 files are not embedded yet")

		command := asCommand(v)
		command.Call("vault_search", `{"query":"car","mode":"best"}`).Want("results.*.path", "Train.md", "Errands.md").
			Want("results.1.matches.*.text", "# Saturday").Want("warnings")
		v.Call("vault_search", `{"query":"vehicle"}`).Want("total", "0").Want("related.*.path", "Errands.md", "Train.md")
		v.Call("vault_context", `{"query":"vehicle"}`).Want("excerpts.0.text", "# Saturday\nThe automobile needs oil.")
		if sent := strings.Join(endpoint.Take(), "|"); strings.Contains(sent, "wrecked") || strings.Count(sent, "Frogs") != 1 {
			t.Errorf("sent %q", sent)
		}

		v.Call("note_append", `{"path":"Errands","content":"And tyres."}`)
		command.Call("vault_search", `{"query":"car","mode":"best"}`).Want("total", "2").Want("warnings")
		if sent := slices.DeleteFunc(endpoint.Take(), func(text string) bool { return text == "car" }); len(sent) != 1 || strings.Contains(sent[0], "oolong") {
			t.Errorf("after an edit of one section, sent %q", sent)
		}
	}
}

func TestAFailingEndpointLeavesTheWords(t *testing.T) {
	t.Parallel()
	v, endpoint := withEndpoint(t, "files")
	status := func() string {
		checks := v.Server.Diagnose(t.Context(), false)
		return checks[slices.IndexFunc(checks, func(c server.Check) bool { return c.Name == "embeddings" })].Status
	}
	for body, code := range map[string]int{"busy": 503, "wrecked": 500, "<html>": 200, `{"data":[{"embedding":[0,0]}]}`: 200} {
		endpoint.Override(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(code)
			_, _ = io.WriteString(w, body)
		})
		for tool, args := range map[string]string{"vault_search": `{"query":"car","mode":"best"}`, "vault_context": `{"query":"car"}`} {
			result := asCommand(v).Call(tool, args).Want("total", "1")
			if wantWarning(v, result, "from words alone"); strings.Contains(string(result.JSON), body) {
				t.Errorf("the endpoint is quoted: %s", result.JSON)
			}
		}
		if status() != "warn" {
			t.Errorf("doctor passes an endpoint that answers %q", body)
		}
	}
	endpoint.Override(nil)
	asCommand(v).Call("vault_search", `{"query":"car","mode":"best"}`).Want("total", "2").Want("warnings")
	if status() != "ok" {
		t.Error("doctor faults a working endpoint")
	}
}
