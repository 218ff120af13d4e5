package main

import (
	"fmt"
	"io/fs"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	hubName  = "Benchmark hub"
	hubLinks = 500
	logPath  = "Benchmark log.md" // takes the appends
)

// A vault is a scratch folder of notes, and what the benchmark knows of it without any server's help.
type vault struct {
	root      string
	notes     []string
	bytes     int
	folded    map[string]string // each note's name and text, without case or accents
	canvases  int               // searched too, but not by our scan
	hubLinked []string          // the notes that link to the hub
	facts     *facts            // nil for a copied vault
	random    *rand.Rand
	words     wordPool
}

// prepareVault copies source, or without one generates count notes.
func (b *bench) prepareVault(name, source string, count int) (v *vault, err error) {
	v = &vault{root: filepath.Join(b.work, name), folded: map[string]string{}, random: rand.New(rand.NewPCG(b.wordSeed, 0))}
	if source != "" {
		log.Print("copying ", source)
		err = copyVault(source, v.root)
	} else {
		log.Printf("generating %d notes", count)
		v.facts, err = generate(v.root, count, b.vaultSeed)
	}
	if err != nil {
		return nil, err
	}
	if err := v.plant(); err != nil {
		return nil, err
	}
	written := time.Now()
	err = walk(v.root, func(name, text string) error {
		switch filepath.Ext(name) {
		case ".md":
			v.notes, v.bytes = append(v.notes, name), v.bytes+len(text)
			v.words.count(text)
			v.folded[name] = fold(strings.TrimSuffix(filepath.Base(name), ".md") + "\n" + text)
		case ".canvas":
			v.canvases++
		}
		return nil
	})
	// Flushing the new files must not compete with the servers, and they should not look just saved.
	_ = exec.CommandContext(b.ctx, "sync").Run() // absent on Windows
	time.Sleep(3*time.Second - time.Since(written))
	return v, err
}

// walk reads the regular files under root that Obsidian would show, in path order.
func walk(root string, visit func(name, text string) error) error {
	files := os.DirFS(root)
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		hidden := strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if hidden || !entry.Type().IsRegular() {
			return nil
		}
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		return visit(name, string(data))
	})
}

func copyVault(source, root string) error {
	return walk(source, func(name, text string) error {
		info, err := os.Stat(filepath.Join(source, name))
		if err != nil {
			return err
		}
		return writeFile(root, name, text, info.ModTime())
	})
}

// plant adds what the write benchmarks need: a note to append to, and one with many backlinks.
func (v *vault) plant() error {
	texts := map[string]string{}
	var names []string
	err := walk(v.root, func(name, text string) error {
		// A link after an unclosed fence or comment would not be a link.
		if strings.HasSuffix(name, ".md") && utf8.ValidString(text) && !strings.Contains(text, "```") &&
			!strings.Contains(text, "~~~") && !strings.Contains(text, "%%") && !strings.Contains(text, "$$") && !strings.Contains(text, "<") {
			names, texts[name] = append(names, name), text
		}
		return nil
	})
	if err != nil {
		return err
	}
	count := min(hubLinks, len(names))
	for i := range count {
		name := names[i*len(names)/count]
		v.hubLinked = append(v.hubLinked, name)
		if err := v.write(name, texts[name]+"\n\nSee [["+hubName+"]].\n"); err != nil {
			return err
		}
	}
	if err := v.write(hubName+".md", "Many notes link here.\n"); err != nil {
		return err
	}
	return v.resetLog()
}

// resetLog undoes a server's appends and removes what it left in the vault.
func (v *vault) resetLog() error {
	if err := os.RemoveAll(filepath.Join(v.root, ".obsidian-mcp")); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(v.root, ".obsidian"), 0o755); err != nil { // obsidian-mcp insists on it
		return err
	}
	return v.write(logPath, strings.Repeat("- 09:00 an earlier entry, one of a hundred here\n", 100))
}

func (v *vault) write(name, text string) error {
	return writeFile(v.root, name, text, time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC))
}

// read gives "" for a file that is missing, which then fails whatever check wanted it.
func (v *vault) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(v.root, name))
	return string(data)
}

func (v *vault) anyNote() string { return v.notes[v.random.IntN(len(v.notes))] }

func (v *vault) describe() string {
	origin := "generated"
	if v.facts == nil {
		origin = "copied"
	}
	return fmt.Sprintf("Vault: %s, %d notes, %s, %d distinct words.", origin, len(v.notes), megabytes(int64(v.bytes)), len(v.words.notesWith))
}
