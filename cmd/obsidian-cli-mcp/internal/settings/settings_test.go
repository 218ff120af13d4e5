package settings

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
)

// machine is a home folder with a working directory inside it.
type machine struct {
	t         *testing.T
	home, dir string
	env       map[string]string
}

func newMachine(t *testing.T) *machine {
	home := filepath.Join(t.TempDir(), "home")
	m := &machine{t: t, home: home, dir: filepath.Join(home, "repo"), env: map[string]string{}}
	m.write("repo/README", "")
	return m
}

func (m *machine) write(name, text string) string {
	m.t.Helper()
	path := filepath.Join(m.home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		m.t.Fatal(err)
	}
	return path
}

func (m *machine) link(name, target string) {
	m.t.Helper()
	made := os.Symlink(target, filepath.Join(m.home, name)) // Wine only says that it has made one
	if _, seen := os.Readlink(filepath.Join(m.home, name)); made != nil || seen != nil {
		m.t.Skip("no symbolic links here:", made, seen)
	}
}

func (m *machine) load(flags Flags) (Settings, error) {
	return Load(Sources{Flags: flags, Getenv: func(name string) string { return m.env[name] }, Dir: m.dir, Home: m.home})
}

func (m *machine) mustLoad(flags Flags) Settings {
	m.t.Helper()
	s, err := m.load(flags)
	if err != nil {
		m.t.Fatal(err)
	}
	return s
}

// named writes a settings file outside the working directory and names it.
func (m *machine) named(text string) Flags {
	return Flags{Config: m.write("conf/settings.yaml", text)}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error = %v, want one with %q", err, part)
		}
	}
}

func wantEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %#v, want %#v", what, got, want)
	}
}

func TestNoFileMeansDefaults(t *testing.T) {
	wantEqual(t, "settings", newMachine(t).mustLoad(Flags{}), Settings{Config: server.DefaultConfig()})
}

func TestFlagsBeatTheEnvironmentWhichBeatsTheFile(t *testing.T) {
	m := newMachine(t)
	flags := m.named("vault: File\nbackend: cli\npreset: extended\nobsidian: {binary: file-cli, timeout: 30s}\n")
	wantEqual(t, "vault", m.mustLoad(flags).Config.Vault, "File")

	m.env[EnvVault], m.env[EnvBinary] = "Env", "env-cli"
	got := m.mustLoad(flags).Config
	wantEqual(t, "vault", got.Vault, "Env")
	wantEqual(t, "obsidian", got.Obsidian, server.ObsidianConfig{Binary: "env-cli", Timeout: 30 * time.Second})

	flags.Vault, flags.Backend, flags.Preset = "Flag", "files", "read-only"
	got = m.mustLoad(flags).Config
	wantEqual(t, "values", []string{got.Vault, got.Backend, got.Preset}, []string{"Flag", "files", "read-only"})
}

func TestChoiceOfFile(t *testing.T) {
	m := newMachine(t)
	found := m.write("repo/"+FileName, "")
	wantEqual(t, "path", m.mustLoad(Flags{}).Path, found)

	m.env[EnvConfig] = "~/env.yaml"
	_, err := m.load(Flags{})
	wantError(t, err, EnvConfig, "does not exist")
	fromEnv := m.write("env.yaml", "")
	wantEqual(t, "path", m.mustLoad(Flags{}).Path, fromEnv)

	fromFlag := m.write("repo/flag.yaml", "")
	wantEqual(t, "path", m.mustLoad(Flags{Config: "flag.yaml"}).Path, fromFlag)
	_, err = m.load(Flags{Config: "."})
	wantError(t, err, "is a folder")
}

func TestMisnamedFileIsPointedOut(t *testing.T) {
	m := newMachine(t)
	m.write("repo/.obsidianmcprc.yml", "preset: read-only")
	if s := m.mustLoad(Flags{}); len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0], "rename it to "+FileName) {
		t.Errorf("warnings = %q", s.Warnings)
	}
}

func TestBadFlagNamesItself(t *testing.T) {
	_, err := newMachine(t).load(Flags{Preset: "readonly"})
	wantError(t, err, "--preset", `did you mean "read-only"`)
}

func TestPathsInTheFileAreRelativeToIt(t *testing.T) {
	m := newMachine(t)
	m.write("Downloads/a", "")
	s := m.mustLoad(m.named(`
vault: ../Notes
obsidian: {binary: ./bin/obsidian}
audit: {path: audit.jsonl}
imports: {allowedRoots: [~/Downloads, missing]}
http: {tokens: [{name: a, file: token}]}
paths: {deny: [Private]}`))
	home := func(name string) string { return filepath.Join(m.home, name) }
	c := s.Config
	wantEqual(t, "paths", []string{c.Vault, c.Obsidian.Binary, c.Audit.Path, c.HTTP.Tokens[0].File},
		[]string{home("Notes"), home("conf/bin/obsidian"), home("conf/audit.jsonl"), home("conf/token")})
	wantEqual(t, "roots", c.Imports.AllowedRoots, []string{home("Downloads"), home("conf/missing")})
	wantEqual(t, "rules", c.Paths.Deny, []string{"Private"})
	if len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0], home("conf/missing")) {
		t.Errorf("warnings = %q, want one for the missing root", s.Warnings)
	}
}

func TestVaultIsANameOrAPath(t *testing.T) {
	m := newMachine(t)
	for given, want := range map[string]string{
		"My Notes": "My Notes",
		"~draft":   "~draft",
		".":        m.dir,
		"notes/":   filepath.Join(m.dir, "notes"),
		"~":        m.home,
		"~/Notes":  filepath.Join(m.home, "Notes"),
	} {
		wantEqual(t, given, m.mustLoad(Flags{Vault: given}).Config.Vault, want)
	}
	m.home = ""
	_, err := m.load(Flags{Vault: "~/Notes"})
	wantError(t, err, "--vault", "home folder is not known")
}

func TestTokenAndStateFolderComeFromTheEnvironment(t *testing.T) {
	m := newMachine(t)
	m.env[EnvToken], m.env[EnvStateDir] = "secret\r\n", "state"
	s := m.mustLoad(Flags{})
	wantEqual(t, "values", []string{s.Token, s.StateDir}, []string{"secret", filepath.Join(m.dir, "state")})
}
