package tools_test

import (
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

const templaterData = ".obsidian/plugins/templater-obsidian/data.json"

func TestTemplaterIsHonouredWhereItIsEnabled(t *testing.T) {
	t.Parallel()
	const person = "---\nkind: <% tp.file.folder() %>\n---\n# <% tp.file.title %> <% tp.frontmatter.age -%>\n<% tp.file.cursor() %>!\n"
	vaulttest.Each(t, vaulttest.Files{
		pluginList: `["templater-obsidian"]`,
		templaterData: `{"templates_folder":"Tpl","trigger_on_file_creation":true,"ignore_folders_on_creation":[{"folder":"People/Raw"}],` +
			`"folder_templates":[{"folder":"/","template":"Tpl/Any.md"},{"folder":"People","template":"Tpl/Person.md"},{"folder":"","template":""}]}`,
		"Tpl/Person.md": person, "Person.md": "an ordinary note", "Tpl/Any.md": "any\n", "Tpl/Sky.md": "<% tp.user.weather() %>",
		"Tpl/Work/Meeting.md": "work", "Tpl/Home/Meeting.md": "home",
	}, func(_ *testing.T, v *vaulttest.Vault) {
		v.Call("note_create", `{"path":"A/Ann","template":"Person","properties":{"age":7}}`).Want("warnings.*")
		v.Want("A/Ann.md", "---\nkind: A\nage: 7\n---\n# Ann 7!\n")
		wantWarned(v, v.Call("note_create", `{"path":"Day","template":"Sky"}`), "tp.user.weather()", "not run")
		v.Want("Day.md", "<% tp.user.weather() %>")
		v.Fail("note_create", `{"path":"M","template":"Meeting"}`, "ambiguous", "Tpl/Work/Meeting.md", "Tpl/Home/Meeting.md")
		v.Call("note_create", `{"path":"M","template":"Home/Meeting"}`)
		v.Want("M.md", "home")

		v.Call("note_create", `{"path":"People/Old/Bo","properties":{"age":9}}`)
		v.Want("People/Old/Bo.md", "---\nkind: Old\nage: 9\n---\n# Bo 9!\n")
		v.Call("daily_append", `{"date":"2027-01-03","content":"x"}`)
		v.Want("2027-01-03.md", "any\nx")
		for path, content := range map[string]string{"People/Cy.md": "own", "People/Raw/Di.md": "", "Tpl/New.md": ""} {
			v.Call("note_create", vaulttest.Args{"path": path, "content": content})
			v.Want(path, content)
		}
		v.Write(templaterData, `{"trigger_on_file_creation_mode":"regex","file_templates":[{"regex":"^Q(?!x)","template":"Tpl/Any.md"}]}`)
		v.Call("note_create", `{"path":"Q1"}`)
		v.Want("Q1.md", "any\n")

		v.Write(pluginList, `[]`)
		v.Call("note_create", `{"path":"Off","template":"Tpl/Sky"}`).Want("warnings.*")
		v.Fail("note_create", `{"path":"M2","template":"Meeting"}`, "ambiguous")
	})
}

func TestANewNoteHasOneFrontmatterBlock(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{
		"Memo.md": "---\nkind: memo\n---\nHead\n", "Tagged.md": "---\ntags:\n  - a\nn: 1\n---\n", "Bare.md": "Head\n",
	}, func(_ *testing.T, v *vaulttest.Vault) {
		for arguments, want := range map[string]string{
			`"template":"Memo","content":"---\na: 1\n---\nx"`:                             "---\nkind: memo\na: 1\n---\nHead\nx",
			`"template":"Bare","content":"\n---\na: 1 # kept\n---\nx"`:                    "---\na: 1 # kept\n---\nHead\nx",
			`"template":"Tagged","content":"---\ntags: b\nn: 2\n---\n"`:                   "---\ntags:\n  - a\n  - b\nn: 2\n---\n",
			`"template":"Memo","content":"---\nkind: a\n---\n","properties":{"kind":"b"}`: "---\nkind: b\n---\nHead\n",
			`"content":"\n---\na: 1\n---\nx","properties":{"b":2}`:                        "---\na: 1\nb: 2\n---\nx",
		} {
			v.Call("note_create", `{"path":"N","overwrite":true,`+arguments+`}`).Want("warnings.*")
			v.Want("N.md", want)
		}
		wantWarned(v, v.Call("note_create", `{"path":"B","content":"\n---\na: 1\n---\nx"}`), "blank line")
		v.Write("Ask.md", "---\nwho: <% tp.system.prompt(\"Who: \") %>\n---\n")
		v.Fail("note_create", `{"path":"C","template":"Ask","properties":{"a":1}}`, "invalid_argument", "template", "line 2")
		v.Fail("note_create", `{"path":"C","template":"Memo","content":"---\na: b: c\n---\n"}`, "invalid_argument", "YAML")
	})
}

func TestAnOverwriteWithNothingToWriteKeepsTheNote(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"N.md": "keep"}, func(_ *testing.T, v *vaulttest.Vault) {
		v.Fail("note_create", `{"path":"N","overwrite":true}`, "invalid_argument", "empty")
		v.Fail("note_create", `{"name":"n","overwrite":true,"properties":{}}`, "invalid_argument", "empty")
		v.Call("note_create", `{"path":"New","overwrite":true}`)
		v.Call("note_create", `{"path":"N","overwrite":true,"content":""}`)
		v.WantFiles(vaulttest.Files{"N.md": "", "New.md": ""})
	})
}

func TestDamagedSettingsRefuseOnlyAWriteThatTheyPlace(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{".obsidian/app.json": "{", "A.md": "", "B.md": "[[A]]"}, func(_ *testing.T, v *vaulttest.Vault) {
		wantWarned(v, v.Call("note_rename", `{"path":"A","name":"C"}`), "app.json")
		v.Want("B.md", "[[C]]")
		v.Fail("note_create", `{"name":"N"}`, "conflict", "app.json")
		v.Write(pluginList, `["periodic-notes"]`)
		v.Call("daily_append", `{"content":"x","dryRun":true}`).Want("warnings.*")
		v.Write(periodicData, "")
		v.Fail("daily_append", `{"content":"x"}`, "conflict", "data.json", "empty")
	})
}
