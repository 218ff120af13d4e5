package server_test

import (
	"strconv"
	"strings"
	"testing"
)

// dashboard asks, in every way that a note can, for what is hidden.
const dashboard = "![[Diary]] ![[Private/Diary#Goals]] ![[Okapi]] ![[Work/Peek]] ![[Work/Door/Diary]]\n\n" +
	"![[Plan#^b]]\n\n![[Brief]]\n\n![[Pay.secret]]\n\n![[All.base]]\n\n![[Private/All.base]]\n\n" +
	"`= [[Diary]].status` `= [[Brief]].file.inlinks`\n\n" +
	"```base\nfilters: file.inFolder(\"Work/Sub\") || file.hasTag(\"work\")\n```\n" +
	"```dataview\nTABLE status, file.inlinks FROM #work OR \"Work/Sub\"\n```\n" +
	"```tasks\nnot done\n```\n```tasks\nfilename includes Plan\ntags include #wor\n```\n```query\nbudget\n```\n"

func TestRenderingAndRenamesInQueriesAreAsIfHiddenFilesWereDeleted(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{{"cli", "allow"}, {"files", "deny"}, {"files", "globs"}} {
		t.Run(c[0]+" "+c[1], func(t *testing.T) {
			t.Parallel()
			w := newTwins(t, c[0], hidingRules[c[1]], false)
			w.call("note_create", `{"path":"Work/Home","content":`+strconv.Quote(dashboard)+`}`)
			const render = `{"path":"Work/Home","render":true}`
			w.call("note_read", render)
			shown := w.both[0].Call("note_read", render).Get("content")
			for _, visible := range []string{"A brief on the budget", "[[Work/Sub/Memo]]", "call Ann (Work/Plan.md:6)"} {
				if !strings.Contains(shown, visible) || strings.Contains(shown, "zebra") {
					t.Errorf("want %q and no zebra in:\n%s", visible, shown)
				}
			}
			w.call("note_read", `{"path":"Work/Home"}`)
			w.call("base_query", `{"path":"Private/All.base#All"}`)
			w.call("note_rename", `{"path":"Work/Plan","name":"Aim","dryRun":true}`)
			w.call("file_rename", `{"path":"Work/Sub","name":"Lower","dryRun":true}`)
			w.call("tag_rename", `{"from":"work","to":"job","dryRun":true}`)
		})
	}
}
