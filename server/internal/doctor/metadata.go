package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

const sampleNote = "---\nup: \"[[kept]]\"\n---\n# Sample\n\n" +
	"[[exact#Part|shown]], ![[bytes.bin]] and [a link](New/er/short%20é.md), but not `[[code]]` or <https://example.com>.\n\n" +
	"#doctor/sample #予定 but not #123 or `#code`\n\n" +
	"- [ ] open\n\t- [x] done\n- plain\n1. [/] numbered\n\n" +
	"```\n[[fenced]] #fenced\n- [ ] fenced\n```\n"

// ownNotes is how many of the vault's notes are compared, at one call each.
const ownNotes = 20

// compareMetadata holds our parser against the app's, on a sample and on the
// vault's latest notes.
func (e *examination) compareMetadata(r *rehearsal, viaApp *app.Store) {
	const name, report = "live metadata", "searches and link updates may differ from Obsidian's there; please report it"
	r.write(r.in("sample.md"), sampleNote)
	var entries []store.Entry
	if r.err == nil {
		entries, r.err = viaApp.List(r.ctx)
	}
	// The app's cache may still be catching up with a note that was just saved.
	settled := time.Now().Add(-10 * time.Second).UnixNano()
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry store.Entry) bool {
		return entry.Kind != store.File || !strings.HasSuffix(entry.Path, ".md") || entry.Size > 1<<20 || entry.Modified > settled ||
			strings.HasPrefix(entry.Path, r.folder) || strings.ContainsAny(entry.Path, "\u00a0\u202f") // the app respells these
	})
	slices.SortFunc(entries, func(a, b store.Entry) int { return cmp.Compare(b.Modified, a.Modified) })
	// The note that came back from the trash shows whether the app's index kept up.
	paths := []string{r.in("sample.md"), r.in("back.md")}
	for _, entry := range entries[:min(len(entries), ownNotes)] {
		paths = append(paths, entry.Path)
	}

	var differences []string
	for _, path := range paths {
		text, _ := markdown.Decode(r.find(path).Data)
		var theirs app.Metadata
		if r.err == nil {
			theirs, r.err = viaApp.Metadata(r.ctx, path)
		}
		if r.err != nil {
			e.fault(name, Warn, fmt.Sprintf("cannot compare %q: %v", path, r.err), "let Obsidian finish indexing and try again")
			return
		}
		if kinds := differing(markdown.Scan(text), theirs); len(kinds) > 0 {
			differences = append(differences, fmt.Sprintf("%s of %q", strings.Join(kinds, " and "), path))
		}
	}
	if len(differences) > 0 {
		e.fault(name, Warn, "the app reads these differently: "+strings.Join(differences, ", "), report)
		return
	}
	e.ok(name, "links, tags and tasks agree with the app's in %d notes", len(paths))
}

// differing names the kinds of thing that the two parsers disagree on.
func differing(ours *markdown.Doc, theirs app.Metadata) (kinds []string) {
	var links, tags, tasks, theirTasks []string
	for _, link := range ours.Links {
		if !link.Definition {
			links = append(links, link.Target+link.Subpath)
		}
	}
	for _, tag := range ours.Tags {
		if !tag.InProperty {
			tags = append(tags, "#"+tag.Name)
		}
	}
	for _, task := range ours.Tasks {
		tasks = append(tasks, fmt.Sprintf("%d[%c]", task.Line, task.Status))
	}
	for _, task := range theirs.Tasks {
		theirTasks = append(theirTasks, fmt.Sprintf("%d[%s]", task.Line, task.Status))
	}
	compare := func(kind string, a, b []string) {
		if !slices.Equal(canonical(a), canonical(b)) {
			kinds = append(kinds, kind)
		}
	}
	compare("links", links, theirs.Links)
	compare("tags", tags, theirs.Tags)
	compare("tasks", tasks, theirTasks)
	return kinds
}

// canonical overlooks order, case and spaces, none of which changes what a link or tag means.
func canonical(items []string) []string {
	folded := make([]string, len(items))
	for i, item := range items {
		folded[i] = strings.ReplaceAll(text.Fold(item), " ", "")
	}
	slices.Sort(folded)
	return folded
}
