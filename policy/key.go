package policy

import "fmt"

// VisibilityKey is the same for two guards only if they show the same paths.
// It names what may be shared between them, such as a cache of notes.
func (g *Guard) VisibilityKey() string {
	texts := func(patterns []pattern) (texts []string) {
		for _, p := range patterns {
			texts = append(texts, p.text)
		}
		return texts
	}
	var allow [][]string
	for _, patterns := range g.allow {
		allow = append(allow, texts(patterns))
	}
	return fmt.Sprintf("allow %q deny %q blocked %q private %q", allow, texts(g.deny), g.blocked, g.private)
}
