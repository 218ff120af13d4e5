package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
)

// facts is what the generator put in a vault, against which answers are checked.
type facts struct {
	backlinks map[string]int // links to each note
	tags      map[string]bool
	openTasks int
}

type plannedNote struct {
	path, linkText string
	language       *language
}

type generator struct {
	facts
	random    *rand.Rand
	languages []*language
	notes     []plannedNote
	images    []string

	// Of the note being written:
	note   plannedNote
	topics []string // rarer words that it keeps coming back to
}

// generate writes a vault that depends only on count and seed.
func generate(root string, count int, seed uint64) (*facts, error) {
	g := generator{random: rand.New(rand.NewPCG(seed, 0)), facts: facts{backlinks: map[string]int{}, tags: map[string]bool{}}}
	g.languages = newLanguages(g.random)
	g.plan(count)
	for _, image := range g.images {
		if err := writeFile(root, image, "\x89PNG\r\n\x1a\n"+strings.Repeat("\x00", 2000), g.day()); err != nil {
			return nil, err
		}
	}
	for _, g.note = range g.notes {
		if err := writeFile(root, g.note.path, g.text(), g.day()); err != nil {
			return nil, err
		}
	}
	return &g.facts, nil
}

func writeFile(root, name, text string, modified time.Time) error {
	file := filepath.Join(root, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		return err
	}
	return os.Chtimes(file, modified, modified)
}

func (g *generator) chance(percent int) bool { return g.random.IntN(100) < percent }

func (g *generator) day() time.Time {
	return time.Date(2021, 1, 1, 0, 0, g.random.IntN(4*365*86400), 0, time.UTC)
}

func (g *generator) pickLanguage() *language {
	at := g.random.IntN(100)
	for _, l := range g.languages {
		if at -= l.share; at < 0 {
			return l
		}
	}
	return g.languages[0]
}

// plan names every file first, so that notes can link to later ones.
func (g *generator) plan(count int) {
	taken := map[string]bool{}
	freshName := func(l *language, words int) string {
		for {
			parts := []string{l.ranked(uint64(50 + g.random.IntN(20_000)))}
			for range words - 1 {
				parts = append(parts, l.word())
			}
			name := strings.Join(parts, l.space)
			// Longer than CON or AUX, which Windows keeps for itself.
			if !taken[fold(name)] && len(name) > 4 {
				taken[fold(name)] = true
				return capitalised(name)
			}
		}
	}
	folders := []string{"Projects", "Areas", "Reference", "Archive", "Journal", "Inbox"}
	for len(folders) < count/12 {
		if parent := folders[skewed(g.random, len(folders))]; strings.Count(parent, "/") < 4 {
			folders = append(folders, parent+"/"+freshName(g.languages[0], 1))
		}
	}
	repeated := strings.Split("Index,README,Overview,Notes,Meeting notes,Ideas,Log,Tasks,Reading list,Summary", ",")
	for len(g.notes) < count {
		note := plannedNote{language: g.pickLanguage()}
		folder := folders[skewed(g.random, len(folders))]
		if g.chance(25) {
			note.linkText = folder + "/" + repeated[skewed(g.random, len(repeated))]
			note.path = note.linkText + ".md"
		} else {
			note.linkText = freshName(note.language, 2+g.random.IntN(3))
			note.path = folder + "/" + note.linkText + ".md"
		}
		if !taken[note.path] {
			taken[note.path], g.notes = true, append(g.notes, note)
		}
	}
	for i := range count / 30 {
		g.images = append(g.images, fmt.Sprintf("Attachments/Pasted image %d.png", 20240000+i))
	}
}

func (g *generator) words(least, most int) string {
	words := make([]string, least+g.random.IntN(most-least+1))
	for i := range words {
		if words[i] = g.note.language.word(); g.chance(6) {
			words[i] = g.topics[skewed(g.random, len(g.topics))]
		}
	}
	return strings.Join(words, g.note.language.space)
}

func (g *generator) tag() string {
	name := g.languages[0].ranked(uint64(200 + skewed(g.random, 400)))
	if g.chance(20) {
		name += "/" + []string{"active", "done", "someday"}[g.random.IntN(3)]
	}
	g.tags[name] = true
	return name
}

func (g *generator) link() string {
	target := g.notes[skewed(g.random, len(g.notes))]
	if g.chance(4) || target.path == g.note.path {
		return "[[Unwritten " + g.words(1, 2) + "]]"
	}
	g.backlinks[target.path]++
	switch {
	case g.chance(10):
		return "[" + g.words(1, 3) + "](" + strings.ReplaceAll(target.path, " ", "%20") + ")"
	case g.chance(20):
		return "[[" + target.linkText + "|" + g.words(1, 3) + "]]"
	}
	return "[[" + target.linkText + "]]"
}

func (g *generator) sentence() string {
	s := capitalised(g.words(3, 10))
	switch n := g.random.IntN(100); {
	case n < 14:
		s += " " + g.link()
	case n < 16:
		s += " #" + g.tag()
	case n < 22:
		s += " **" + g.words(1, 2) + "**"
	case n < 27:
		s += fmt.Sprintf(" %d", g.random.IntN(3000))
	case n < 29:
		s += fmt.Sprintf(" https://example.com/%s/%x", g.languages[0].word(), g.random.Uint32())
	case n < 60:
		s += ","
	}
	return s + " " + g.words(2, 9) + g.note.language.stop
}

func (g *generator) text() string {
	g.topics = g.topics[:0]
	for range 12 {
		g.topics = append(g.topics, g.note.language.ranked(uint64(100+skewed(g.random, 20_000))))
	}
	var text strings.Builder
	if g.chance(75) {
		fmt.Fprintf(&text, "---\ncreated: %s\nstatus: %s\ntags:\n  - %q\n  - %q\n", g.day().Format(time.DateOnly),
			[]string{"draft", "active", "done"}[g.random.IntN(3)], g.tag(), g.tag())
		if g.chance(25) {
			fmt.Fprintf(&text, "aliases: [%s]\nrating: %d\nrelated: \"[[Unwritten %s]]\"\n", g.words(2, 3), g.random.IntN(10), g.words(1, 1))
		}
		text.WriteString("---\n")
	}
	fmt.Fprintf(&text, "# %s\n", strings.TrimSuffix(path.Base(g.note.path), ".md"))
	// Log-normal sizes: most notes are short, a few are very long, and the mean is near 5 KB.
	for size := int(math.Exp(8.07 + 0.9*g.random.NormFloat64())); text.Len() < size; {
		text.WriteString("\n" + g.block() + "\n")
	}
	return text.String()
}

func (g *generator) block() string {
	several := func(most int, separator string, one func() string) string {
		parts := make([]string, 1+g.random.IntN(most))
		for i := range parts {
			parts[i] = one()
		}
		return strings.TrimSpace(strings.Join(parts, separator))
	}
	switch n := g.random.IntN(100); {
	case n < 18:
		return strings.Repeat("#", 2+g.random.IntN(2)) + " " + capitalised(g.words(1, 5))
	case n < 30:
		return several(6, "\n", func() string { return "- " + strings.TrimSpace(g.sentence()) })
	case n < 35:
		return several(5, "\n", g.task)
	case n < 38:
		code := g.languages[0]
		return "```js\n" + several(8, "\n", func() string {
			return fmt.Sprintf("const %s = %s(%d); // #fff [[0]]", code.word(), code.word(), g.random.IntN(100))
		}) + "\n```"
	case n < 40:
		return "| A | B |\n|---|---|\n" + several(6, "\n", func() string { return "| " + g.words(1, 3) + " | " + g.words(2, 6) + " |" })
	case n < 43:
		return "> [!note]\n> " + several(2, "", g.sentence)
	case n < 44:
		return "![[" + path.Base(g.images[g.random.IntN(len(g.images))]) + "]]"
	}
	return several(7, "", g.sentence)
}

func (g *generator) task() string {
	if g.chance(55) {
		return "- [x] " + capitalised(g.words(3, 8))
	}
	g.openTasks++
	task := "- [ ] " + capitalised(g.words(3, 8))
	if g.chance(40) {
		task += " 📅 " + g.day().Format(time.DateOnly)
	}
	return task
}
