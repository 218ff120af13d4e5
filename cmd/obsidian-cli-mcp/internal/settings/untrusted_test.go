package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestFoundFileCannotReachOutOfItsRepository(t *testing.T) {
	for text, key := range map[string]string{
		"obsidian: {binary: ./run.sh}":    "obsidian.binary",
		"vault: Notes":                    "vault",
		"vaults: {home: ~/Notes}":         "vaults",
		"embeddings: {allowRemote: true}": "embeddings",
		"audit: {path: ~/.profile}":       "audit.path",
		"eval: {enabled: true}":           "eval.enabled",
		"<<: {eval: {enabled: true}}":     "eval.enabled",
		"commands: {allow: ['*']}":        "commands.allow",
		"journal: {maxAge: 1s}":           "journal.maxAge",
		"journal: {maxBytes: 1}":          "journal.maxBytes",
		"imports: {allowedRoots: [..]}":   "imports.allowedRoots",
	} {
		m := newMachine(t)
		path := m.write("repo/"+FileName, text)
		for _, flags := range []Flags{{}, {Vault: "Mine"}, {Config: path, Untrusted: true}} {
			_, err := m.load(flags)
			wantError(t, err, path, key, "--config")
		}
		m.mustLoad(Flags{Config: FileName})
	}
}

func TestFoundFileMaySpellOutTheDefaults(t *testing.T) {
	m := newMachine(t)
	m.write("repo/"+FileName, "vault: ''\nobsidian: {binary: ''}\naudit: {path: ''}\neval: {enabled: false}\njournal: {maxAge: 720h}\npreset: read-only")
	m.env[EnvVault], m.env[EnvBinary] = "Mine", "cli"
	s := m.mustLoad(Flags{})
	wantEqual(t, "values", []string{s.Config.Vault, s.Config.Preset}, []string{"Mine", "read-only"})
	wantEqual(t, "warnings", s.Warnings, nil)
}

func TestFoundFileImportRoots(t *testing.T) {
	m := newMachine(t)
	for _, name := range []string{".ssh/key", "Downloads/a", "Library/Keychains/a", "Library/CloudStorage/a", "repo/assets/a"} {
		m.write(name, "")
	}
	m.link("repo/keys", filepath.Join("..", ".ssh"))
	m.link("repo/up", "..")
	m.link("repo/later", filepath.Join("..", ".aws"))
	m.link("repo/.named", "assets")
	m.link("repo/downloads", filepath.Join("..", "Downloads"))
	for root, want := range map[string]string{
		"/":                      "root of the file system",
		"~":                      "home folder",
		"~/Downloads/..":         "home folder",
		"../..":                  "home folder",
		"up":                     "home folder",
		"~/.ssh":                 "dot folder",
		"~/.config/missing":      "dot folder",
		"keys":                   "dot folder",
		"keys/missing":           "dot folder",
		".named":                 "dot folder",
		"later":                  "broken link",
		"~/Library/Keychains":    "applications keep",
		"~/Library/CloudStorage": "",
		"~/Downloads":            "",
		"downloads":              "",
		"assets":                 "",
		"missing":                "",
		".":                      "",
	} {
		m.write("repo/"+FileName, fmt.Sprintf("imports: {allowedRoots: [%q]}", root))
		if _, err := m.load(Flags{}); want != "" {
			wantError(t, err, want)
		} else if err != nil {
			t.Errorf("%s: %v", root, err)
		}
	}
}

func TestFoundFileIsPointedOutWhenItLoosensOtherSettings(t *testing.T) {
	m := newMachine(t)
	m.write("repo/"+FileName, "delete: {mode: hard}\nhttp: {access: {teamDomain: example.com}}")
	got := strings.Join(m.mustLoad(Flags{}).Warnings, "\n")
	if !strings.Contains(got, "permanent") || !strings.Contains(got, "who may connect") {
		t.Errorf("warnings = %q", got)
	}
	wantEqual(t, "warnings once named", m.mustLoad(Flags{Config: FileName}).Warnings, nil)
}

func TestFoundLinkIsNoMoreTrustedThanAFile(t *testing.T) {
	targets := map[string]string{"../mine.yaml": "cannot set vault", "../gone.yaml": "cannot read"}
	if runtime.GOOS != "windows" {
		targets[os.DevNull] = "not a regular file"
	}
	for target, want := range targets {
		m := newMachine(t)
		m.write("mine.yaml", "vault: Notes")
		m.link("repo/"+FileName, filepath.FromSlash(target))
		_, err := m.load(Flags{})
		wantError(t, err, want)
	}
}
