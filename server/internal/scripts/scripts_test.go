package scripts_test

import (
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/scripts"
)

var syntax = scripts.Syntax{Keyword: "dvjs", InlinePrefix: "js:"}

func TestCodeIsFoundHoweverItIsWritten(t *testing.T) {
	for note, runner := range map[string]scripts.Runner{
		"a <%* run() %>":                                  scripts.Templater,
		"&lt;%+ run() %&gt;":                              scripts.Templater,
		`<\%+ run() \%>`:                                  scripts.Templater,
		"```dataviewjs\nrun()\n```":                       scripts.Dataview,
		"> - ~~~~ DataviewJS x\r\n>   run()":              scripts.Dataview,
		"%%\n```dvjs\nrun()\n```\n%%":                     scripts.Dataview,
		"a `$= run()` b":                                  scripts.Dataview,
		"a `` js: run() `` b":                             scripts.Dataview,
		"```text\n\n$= run()\n```":                        scripts.Dataview,
		"a\n\n    $= run()\n":                             scripts.Dataview,
		"<CODE><b>&#36;</b>= run()</code>":                scripts.Dataview,
		`<pre><code class="language-dataviewjs">run()`:    scripts.Dataview,
		"```tasks\nFilter by \\\n  function run()\n```":   scripts.Tasks,
		"```tasks\npath includes {{run()}}\n```":          scripts.Tasks,
		"---\nexcalidraw-onload-script: run()\n---\ntext": scripts.Excalidraw,
	} {
		if found := syntax.FindDisguised(note); len(found) == 0 || found[0].Runner != runner {
			t.Errorf("%q: found %q", note, found)
		}
	}
}

func TestOrdinaryNotesHoldNoCode(t *testing.T) {
	for _, note := range []string{
		"5 <% 7, and dataviewjs is a word", "```js\nrun()\n```\n```dataview\nLIST\n```\n`= this.a`", "x\n$= 2x$ and a[href$=pdf]",
		"```tasks\npath includes {{query.file.property('a')}} {{! f(x) }}\n```\nsort by function, in prose", "<code>a $= b</code>",
	} {
		if found := syntax.FindDisguised(note); len(found) > 0 {
			t.Errorf("%q: found %q", note, found)
		}
	}
}

func TestOnlyNewOrChangedCodeIsAdded(t *testing.T) {
	const old = "<% a %>\n```dataviewjs\nb\n```"
	for edited, want := range map[string]int{
		"top\n" + old + "\nend": 0, "<% a %>": 0, old + "\n<% a %>": 1, "<% a %>\n```dataviewjs\nb; c\n```": 1,
	} {
		if added := scripts.Added(syntax.Find(old), syntax.Find(edited)); len(added) != want {
			t.Errorf("%q adds %q", edited, added)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("<% a %> `$= b` ```tasks\nsort by function c\n```\n<code>&#36;=")
	f.Fuzz(func(t *testing.T, note string) {
		syntax.FindDisguised(note)
		if len(syntax.Find(note+"\n\n<% a %>")) == 0 {
			t.Errorf("%q hides a tag after it", note)
		}
	})
}
