package settings

import (
	"fmt"
	"strings"
	"testing"

	"github.com/knadh/koanf/providers/rawbytes"
	"golang.org/x/text/encoding/unicode"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
)

func parse(text string) (server.Config, error) {
	config := server.DefaultConfig()
	err := apply(&config, rawbytes.Provider([]byte(text)), parser{})
	return config, err
}

func mustParse(t *testing.T, text string) server.Config {
	t.Helper()
	config, err := parse(text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return config
}

var mistakes = []struct{ text, want string }{
	{"tools:\n  alow: [note_read]", `line 2: unknown key "tools.alow"; did you mean "tools.allow"?`},
	{"imports: {maxbytes: 1}", `did you mean "imports.maxBytes"?`},
	{"paths:\nreadOnly: [A]", `did you mean "paths.readOnly"? Check its indentation`},
	{"profiles: {a: {path: {}}}", `"profiles.a.path"; did you mean "profiles.a.paths"?`},
	{"http: {tokens: [{name: a, fil: b}]}", `did you mean "http.tokens[0].file"?`},
	{"tools.allow: [note_read]", "write tools: {allow: ...}"},
	{"tools:\n  allow:\n  # - note_read", "line 2: tools.allow: the list has no value"},
	{"paths: {allow: null}", "paths.allow: the list has no value"},
	{"profiles: {a: {paths: {allow: ~}}}", "profiles.a.paths.allow: the list has no value"},
	{"workflow: {states: {done: {next: }}}", "workflow.states.done.next: the list has no value"},
	{"obsidian: {timeout: 30}", "obsidian.timeout: expected a duration"},
	{"journal: {maxAge: 30d}", "such as 30s or 720h"},
	{"journal: {maxAge: -1h}", "above zero"},
	{"eval: {enabled: yes}", `eval.enabled: expected true or false, but found "yes"`},
	{"eval: true", "eval: expected keys with values"},
	{"limits: {noteBytes: 16MB}", "limits.noteBytes: expected a whole number"},
	{"limits: {noteBytes: 1.5}", "expected a whole number"},
	{"limits: {noteBytes: -1}", "not negative"},
	{"limits: {noteBytes: 99999999999999999999}", "expected a whole number"},
	{"vault: [a]", "vault: expected text, but found a list"},
	{"vault: true", "vault: expected text"},
	{"paths: {deny: Private}", "paths.deny: expected a list"},
	{"paths:\n  deny:\n    - #Private", "paths.deny[0]: the item is empty"},
	{"imports: {allowedRoots: ['']}", "the item is empty"},
	{"paths:\n  deny:\n    - !Private notes", "is read as a YAML tag"},
	{"paths: {deny: [“Private”]}", "curly quotes"},
	{`paths: {deny: ["Work\notes"]}`, "control character"},
	{"paths: {deny: [*.pdf]}", "single quotes"},
	{"paths:\n\tdeny: []", "not tabs"},
	{"```yaml\npreset: full\n```", "remove the ``` lines"},
	{"paths: {deny: [My\u00a0Diary]}", "line 1 has a no-break space"},
	{"preset: readonly", `did you mean "read-only"?`},
	{"preset: full\npreset: read-only", "line 2: preset: already set on line 1"},
	{"preset: full\n---\npaths: {deny: [A]}", "a second YAML document"},
	{"- preset", "expected keys with values"},
	{"[a]: b", "expected a name as the key"},
	{"vault: a\npaths: {deny: [Priv\xe9]}", "line 2 is not UTF-8"},
	{"vault: a\npreset: \x00full", "line 2 is not UTF-8"},
	{"v\x00a\x00u\x00l\x00t\x00:\x00", "line 1 is not UTF-8 text; save the file as UTF-8"},
	{"\x00v\x00a\x00u\x00l\x00t\x00:", "line 1 is not UTF-8 text; save the file as UTF-8"},
	{"tools: &a {<<: *a}", "merges itself"},
	{"\"\\e[2J\": 1", `unknown key "\x1b[2J"`},
	{"vault: " + strings.Repeat("a", maxTextBytes+1), "longer than"},
}

func TestMistakesAreNamed(t *testing.T) {
	for _, c := range mistakes {
		_, err := parse(c.text)
		wantError(t, err, c.want)
	}
}

func TestEmptyFilesAndSectionsMeanDefaults(t *testing.T) {
	for _, text := range []string{"", "\n", " \t\r\n", "\ufeff", "\xff\xfe", "# nothing\n", "---\n", "---\n...\n---\n", "{}", "tools:\npaths:\n  blocked:\nvault:\n"} {
		wantEqual(t, fmt.Sprintf("config of %q", text), mustParse(t, text), server.DefaultConfig())
	}
}

func TestEmptyAllowListDiffersFromNone(t *testing.T) {
	c := mustParse(t, "tools: {allow: []}\npaths: {allow: []}\nprofiles: {a: {tools: {allow: []}, paths: {deny: [A]}}}")
	wantEqual(t, "lists", [][]string{c.Tools.Allow, c.Paths.Allow, c.Profiles["a"].Tools.Allow, c.Profiles["a"].Paths.Allow}, [][]string{{}, {}, {}, nil})
}

func TestAListReplacesItsDefaultAndASectionDoesNot(t *testing.T) {
	wantEqual(t, "blocked", mustParse(t, "paths: {blocked: []}").Paths.Blocked, []string{})
	wantEqual(t, "blocked", mustParse(t, "paths: {deny: [A]}").Paths.Blocked, []string{"Trash"})
	wantEqual(t, "imports", mustParse(t, "imports: {maxBytes: 0_100}").Imports, server.ImportsConfig{MaxBytes: 100, Collision: "increment"})
}

func TestNamesKeepTheirSpelling(t *testing.T) {
	c := mustParse(t, "paths: {deny: [2024, 01.10, 2024-01-02, 1e3]}\nworkflow: {states: {v1.0: {folder: A}, Done: }}")
	wantEqual(t, "deny", c.Paths.Deny, []string{"2024", "01.10", "2024-01-02", "1e3"})
	wantEqual(t, "states", c.Workflow.States, map[string]server.WorkflowState{"v1.0": {Folder: "A"}, "Done": {}})
}

const aliased = `profiles:
  a: &base {preset: read-only, paths: {deny: &hidden [Private]}}
  b: {<<: [*base], preset: full}
paths: {readOnly: *hidden}`

func TestAliasesAndMerges(t *testing.T) {
	c := mustParse(t, aliased)
	wantEqual(t, "values", []string{c.Profiles["b"].Preset, c.Profiles["b"].Paths.Deny[0], c.Paths.ReadOnly[0]}, []string{"full", "Private", "Private"})
}

func TestSizeAndAliasesAreBounded(t *testing.T) {
	m := newMachine(t)
	_, err := m.load(m.named("#" + strings.Repeat("-", maxFileBytes)))
	wantError(t, err, "at most 256 KiB")

	var bomb strings.Builder
	bomb.WriteString("profiles:\n  p0: &p0 {preset: full}\n")
	for i := 1; i < 12; i++ {
		fmt.Fprintf(&bomb, "  p%d: &p%[1]d {<<: [%s]}\n", i, strings.Repeat(fmt.Sprintf("*p%d,", i-1), 10))
	}
	_, err = parse(bomb.String())
	wantError(t, err, "aliases expand")

	_, err = parse("vault: " + strings.Repeat("[", 100_000))
	wantError(t, err, "not valid YAML")
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const clean = "# notes\npreset: read-only\npaths:\n  deny:\n    - Privé\n    - 日記\n"
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	want := mustParse(t, clean)
	wantEqual(t, "deny", want.Paths.Deny, []string{"Privé", "日記"})
	for name, text := range map[string]string{
		"BOM":              "\ufeff" + clean,
		"two BOMs":         "\ufeff\ufeff" + clean,
		"CRLF":             crlf,
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"no final newline": strings.TrimSpace(clean),
		"trailing spaces":  strings.ReplaceAll(clean, "\n", " \t\n"),
		"no-break space":   strings.ReplaceAll(clean, "é", "é\u00a0"),
		"from a web page":  strings.ReplaceAll(clean, " ", "\u00a0"),
		"DOS end of file":  crlf + "\x1a",
		"UTF-16LE":         utf16(unicode.LittleEndian),
		"UTF-16BE":         utf16(unicode.BigEndian),
		"JSON":             `{"preset": "read-only", "paths": {"deny": ["Privé", "日記"]}}`,
	} {
		wantEqual(t, name, mustParse(t, text), want)
	}
}

// FuzzParse holds that whatever loads can be shown, and loads again the same.
func FuzzParse(f *testing.F) {
	f.Add(aliased)
	f.Add(`vault: "My\u00a0Notes"`)
	f.Add("tools: {allow: []}\njournal: {maxAge: 90m}\npaths: {deny: ['*.pdf', 'true', '“a”']}\nhttp: {tokens: [{name: a}]}")
	for _, c := range mistakes {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		config, err := parse(text)
		if err != nil {
			return
		}
		shown, err := Format(config)
		if err != nil {
			t.Fatal(err)
		}
		wantEqual(t, "config after a round trip", mustParse(t, string(shown)), config)
	})
}
