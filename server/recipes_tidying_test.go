package server_test

import (
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

var (
	books = vaulttest.Files{
		"Books/Dune.md": "---\nstate: read\n---\nSand.\n", "Books/Dune 1.md": "---\nrating: 9\nstate: read\n---\nSpice.\n",
		"Books/Emma.md": "---\nstate: To Read\n---\nSee [[Dune 1]].\n", "Books/Walden.md": "---\nstate: to-read\n---\n",
	}
	chapter  = strings.Repeat("A line of a chapter that goes on for a good while.\n", 600)
	handbook = vaulttest.Files{"Handbook.md": "## Soil\n" + chapter + "\n## Water\n" + chapter, "Links.md": "[[Gardn]] [[Handbook#Sol]] [[Handbook#Water]]"}
)

// eachLeanRecipe is eachRecipe for a job that may take only 20 KB of an agent's context.
func eachLeanRecipe(t *testing.T, heading string, test func(r *recipe, v *vaulttest.Vault), more ...vaulttest.Files) {
	eachRecipe(t, heading, func(r *recipe, v *vaulttest.Vault) {
		if test(r, v); r.bytes > 20_000 {
			r.Errorf("the results take %d bytes", r.bytes)
		}
	}, more...)
}

func TestRecipeGetToKnowAVault(t *testing.T) {
	eachLeanRecipe(t, "Get to know a vault", func(r *recipe, _ *vaulttest.Vault) {
		r.next().Want("counts.notes", "12")
		r.next().Want("folders.*.path", "Inbox", "Projects", "Templates")
		r.next().Want("properties.*.name", "zip", "tags")
	})
}

func TestRecipeWeeklyReview(t *testing.T) {
	eachLeanRecipe(t, "Write the weekly review", func(r *recipe, v *vaulttest.Vault) {
		r.next().Want("notes.*.path", "2027-01-04.md", "2027-01-10.md")
		r.next().Want("tasks.*.text", "Dig")
		v.Want(r.next().Get("path"), "## Review\nThe beds are dug.")
	}, vaulttest.Files{"2027-01-03.md": "", "2027-01-04.md": "- [x] Dig ✅ 2027-01-04\n", "2027-01-10.md": "Rest\n"})
}

func TestRecipeMendBrokenLinks(t *testing.T) {
	eachLeanRecipe(t, "Find and mend broken links", func(r *recipe, v *vaulttest.Vault) {
		r.next().Want("links.*.target", "Gardn", "Handbook#Sol").Want("links.*.suggestions.*", "Projects/Garden.md", "Handbook#Soil")
		r.next()
		v.Want("Links.md", "[[Garden]] [[Handbook#Soil]] [[Handbook#Water]]")
	}, handbook)
}

func TestRecipeUnifySpellings(t *testing.T) {
	eachLeanRecipe(t, "Unify the spellings", func(r *recipe, v *vaulttest.Vault) {
		r.next().Want("values.*.value", "read", "To Read", "to-read")
		r.next().Want("results.*.path", "Books/Emma.md")
		r.next()
		v.Call("vault_properties", `{"name":"state"}`).Want("values.*.value", "read", "to-read")
	}, books)
}

func TestRecipeMergeDuplicates(t *testing.T) {
	eachLeanRecipe(t, "Merge two duplicate notes", func(r *recipe, v *vaulttest.Vault) {
		r.next().Want("missing", "[]")
		r.next()
		v.Want("Books/Dune.md", "---\nstate: read\nrating: 9\n---\nSand.\n\nSpice.\n")
		v.Call("backlinks_get", `{"path":"Dune"}`).Want("backlinks.*.path", "Books/Emma.md")
	}, books)
}

func TestRecipeSplitALongNote(t *testing.T) {
	eachLeanRecipe(t, "Split a long note", func(r *recipe, v *vaulttest.Vault) {
		r.next().Want("headings.*.text", "Soil", "Water")
		r.next()
		v.Want("Handbook.md", "[[Soil]]\n\n![[Water]]\n")
		v.Want("Handbook/Water.md", "## Water\n"+chapter)
		v.Want("Links.md", "[[Gardn]] [[Handbook#Sol]] [[Water#Water]]")
	}, handbook)
}

func TestRecipeMoveACard(t *testing.T) {
	const top = "---\nkanban-plugin: board\n---\n## Doing\n\n"
	eachLeanRecipe(t, "Move a card to Done", func(r *recipe, v *vaulttest.Vault) {
		r.next()
		v.Want("Board.md", top+"## Done\n\n**Complete**\n- [x] Paint the gate\n")
	}, vaulttest.Files{"Board.md": top + "- [ ] Paint the gate\n\n## Done\n\n**Complete**\n"})
}

func TestRecipeBaseOfUnreadBooks(t *testing.T) {
	eachLeanRecipe(t, "Make a base of unread books", func(r *recipe, _ *vaulttest.Vault) {
		r.next().Want("total", "3")
		r.next()
		r.next().Want("rows.*.path", "Books/Emma.md", "Books/Walden.md")
	}, books)
}

func TestRecipeBringBackANote(t *testing.T) {
	eachLeanRecipe(t, "Bring back a note", func(r *recipe, v *vaulttest.Vault) {
		v.Call("note_append", vaulttest.Args{"path": "Inbox/Idea 1", "content": chapter})
		before := v.Read("Inbox/Idea 1.md")
		v.Call("note_delete", `{"path":"Inbox/Idea 1"}`)
		r.next().Want("files.*.from", "Inbox/Idea 1.md")
		r.next()
		v.Want("Inbox/Idea 1.md", before)
	})
}
