package tools_test

import (
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func TestATaskMovesWithItsChildrenAndItsLinks(t *testing.T) {
	t.Parallel()
	const inbox = "## Now\n- [ ] parent\n    - [ ] dig [map](map.png)[^1] ^dig\n        - spade\n\n          and gloves\n    - [ ] stays\n\n## Later\n- [ ] old\n\n[^1]: deep\n"
	vaulttest.Each(t, vaulttest.Files{
		"In/Inbox.md": inbox, "In/map.png": "", "Out/map.png": "", "Index.md": "[[Inbox#^dig]] [[Inbox#Now]]",
		"Out/Garden.md": "# Garden\r\n## Jobs\r\n- [ ] sow\r\n\r\n## End\r\nbye", "Quote.md": "> [!todo]\n> - [ ] a\n> \t- b\n> - [ ] c",
	}, func(t *testing.T, v *vaulttest.Vault) {
		undoable(t, v, "task_move", vaulttest.Args{"path": "In/Inbox", "match": "dig", "heading": "Later"}, vaulttest.Files{
			"In/Inbox.md": "## Now\n- [ ] parent\n    - [ ] stays\n\n## Later\n- [ ] old\n- [ ] dig [map](map.png)[^1] ^dig\n    - spade\n\n      and gloves\n\n[^1]: deep\n",
		}).Want("line", "7")
		undoable(t, v, "task_move", vaulttest.Args{"path": "In/Inbox", "line": 3, "to": "Out/Garden", "heading": "Jobs"}, vaulttest.Files{
			"In/Inbox.md": "## Now\n- [ ] parent\n    - [ ] stays\n\n## Later\n- [ ] old\n", "Index.md": "[[Garden#^dig]] [[Inbox#Now]]",
			"Out/Garden.md": strings.ReplaceAll("# Garden\n## Jobs\n- [ ] sow\n- [ ] dig [map](In/map.png)[^1] ^dig\n    - spade\n\n      and gloves\n\n## End\nbye\n\n[^1]: deep\n", "\n", "\r\n"),
		}).Want("line", "4")
		undoable(t, v, "task_move", vaulttest.Args{"path": "Quote", "line": 2, "to": "Index"}, vaulttest.Files{
			"Quote.md": "> [!todo]\n> - [ ] c", "Index.md": "[[Inbox#^dig]] [[Inbox#Now]]\n- [ ] a\n\t- b\n",
		})
		v.Fail("task_move", `{"path":"In/Inbox","line":3}`, "invalid_argument", "heading")
		v.Fail("task_move", `{"path":"In/Inbox","line":2,"match":"dig","heading":"Later"}`, "conflict")
		v.Fail("task_move", `{"path":"In/Inbox","match":"dig","heading":"Never"}`, "not_found", "Later")
		v.Fail("task_move", `{"path":"In/Inbox","match":"dig","to":"Out/Garden","heading":"Never"}`, "not_found", "Garden")
	})
}

func TestACardTakesTheStatusOfItsLane(t *testing.T) {
	t.Parallel()
	board := func(doing, done string) string {
		return "---\n\nkanban-plugin: board\n\n---\n\n## Doing (3)\n\n" + doing + "\n\n## Done\n\n**Complete**\n" + done +
			"\n\n***\n\n## Archive\n\n- [x] old\n\n%% kanban:settings\n```\n{\"kanban-plugin\":\"board\"}\n```\n%%"
	}
	const paint, plain, water, bought = "- [ ] paint ^a1\n\t- [ ] sand\n", "- plain\n", "- [ ] water 🔁 every day 📅 2021-01-03\n", "- [x] buy ✅ 2020-01-01\n"
	today := time.Now().Format(time.DateOnly)
	for plugins, cases := range map[string][][4]string{
		`[]`: {
			{"paint", "Done", plain + water, bought + "- [x] paint ^a1\n\t- [ ] sand\n"},
			{"plain", "done", paint + water, bought + "- [x] plain\n"},
			{"water", "Done", paint + plain, bought + "- [x] water 🔁 every day 📅 2021-01-03\n"},
			{"buy", "Doing", paint + plain + water + "- [ ] buy ✅ 2020-01-01\n", ""},
		},
		`["obsidian-tasks-plugin"]`: {
			{"water", "Done", paint + plain + "- [ ] water 🔁 every day 📅 2021-01-04\n", bought + "- [x] water 🔁 every day 📅 2021-01-03 ✅ " + today + "\n"},
			{"buy", "Doing", paint + plain + water + "- [ ] buy\n", ""},
		},
	} {
		files := vaulttest.Files{".obsidian/community-plugins.json": plugins, "Board.md": board(paint+plain+water, bought), "Inbox.md": "1. [ ] new\n"}
		t.Run(plugins, func(t *testing.T) {
			vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
				for _, c := range cases {
					undoable(t, v, "task_move", vaulttest.Args{"path": "Board", "match": c[0], "heading": c[1]},
						vaulttest.Files{"Board.md": board(c[2], c[3])}).Want("warnings", "[]")
				}
				undoable(t, v, "task_move", vaulttest.Args{"path": "Inbox", "line": 1, "to": "Board", "heading": "Doing"},
					vaulttest.Files{"Inbox.md": "", "Board.md": board(paint+plain+water+"- [ ] new\n", bought)})
				v.Fail("task_move", `{"path":"Inbox","line":1,"to":"Board"}`, "invalid_argument", "lanes")
			})
		})
	}
}
