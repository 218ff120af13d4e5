package policy

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// pattern is one path rule, folded. A glob also counts as a literal prefix, so
// that a folder called "[Private]" can be named as it is.
type pattern struct {
	text  string
	globs []glob
}

func compilePatterns(key string, rules []string) ([]pattern, error) {
	patterns := make([]pattern, len(rules))
	for i, rule := range rules {
		text := strings.ReplaceAll(strings.TrimSpace(rule), `\`, "/")
		if text == "" || strings.HasPrefix(text, "~/") || strings.Index(text, ":/") == 1 || slices.Contains(strings.Split(text, "/"), "..") {
			return nil, fmt.Errorf("%s: %q is not a path inside the vault; write it from the vault's root, such as Projects/Private", key, rule)
		}
		if text = fold(strings.TrimPrefix(path.Clean("/"+text), "/")); text == "" {
			text = anyDepth
		}
		patterns[i].text = text
		if strings.ContainsAny(text, "*?[{}") {
			var err error
			if patterns[i].globs, err = compileGlobs(text); err != nil {
				return nil, fmt.Errorf("%s: %q %w", key, rule, err)
			}
		}
	}
	return patterns, nil
}

// covers reports whether the pattern names this path or a folder above it.
func (p pattern) covers(folded string) bool {
	return within(folded, p.text) || p.anyGlob(glob.covers, folded)
}

// below reports whether the pattern could name something inside folder.
func (p pattern) below(folder string) bool {
	return within(p.text, folder) || p.anyGlob(glob.below, folder)
}

func (p pattern) anyGlob(holds func(glob, []string) bool, folded string) bool {
	if len(p.globs) == 0 {
		return false
	}
	names := strings.Split(folded, "/")
	return slices.ContainsFunc(p.globs, func(g glob) bool { return holds(g, names) })
}

func anyCovers(patterns []pattern, folded string) bool {
	return slices.ContainsFunc(patterns, func(p pattern) bool { return p.covers(folded) })
}

func anyBelow(patterns []pattern, folder string) bool {
	return slices.ContainsFunc(patterns, func(p pattern) bool { return p.below(folder) })
}

func within(path, prefix string) bool {
	rest, ok := strings.CutPrefix(path, prefix)
	return ok && (rest == "" || rest[0] == '/')
}

// fold maps every spelling that some file system takes for one name to the
// same text. HFS+ ignores format characters such as U+200C altogether.
func fold(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(name)
	}
	name = strings.Map(func(r rune) rune {
		switch {
		case r == '\u00a0' || r == '\u202f': // Obsidian writes both as a space
			return ' '
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, name)
	return norm.NFC.String(cases.Fold().String(strings.ToLower(norm.NFC.String(name))))
}
