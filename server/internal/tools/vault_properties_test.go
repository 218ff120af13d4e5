package tools_test

import (
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func TestPropertiesAndTheirValuesAreCounted(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{
		".obsidian/types.json": `{"types":{"Rating":"text"}}`,
		"a.md":                 "---\nstatus: Done\ngenre: [sf, sf, \"[[Epic]]\"]\nrating: 7\ndue: 2027-01-03\ntags: x\n---\n",
		"b.md":                 "---\r\nstatus: done\r\ngenre: [sf]\r\nat: 2027-01-03T10:00\r\nread: true\r\n---\r\n",
		"Sub/c.md":             "---\nStatus: done\ngenre:\npages: 5\n---\n",
	}, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("vault_properties", `{}`).
			Want("properties.*.name", "genre", "status", "at", "due", "pages", "rating", "read", "tags").
			Want("properties.*.type", "multitext", "text", "datetime", "date", "number", "text", "checkbox", "tags").
			Want("properties.*.count", "3", "3", "1", "1", "1", "1", "1", "1")
		v.Call("vault_properties", `{"name":"STATUS"}`).Want("values.*.value", "done", "Done").Want("values.*.count", "2", "1")
		v.Call("vault_properties", `{"name":"genre"}`).Want("values.*.value", "sf", "null", "[[Epic]]").Want("values.0.count", "2")
		v.Call("vault_properties", `{"folder":"Sub","limit":2}`).Want("properties.*.name", "Status", "genre").Want("total", "3")
		v.Call("vault_properties", `{"name":"nope"}`).Want("values", "[]").Want("total", "0")
	})
}
