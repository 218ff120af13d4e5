package text

import "strings"

const spaces = " \t\r\n"

// Wikilink is the parts of "Target#Subpath|Display".
type Wikilink struct {
	Target  string
	Subpath string // with its '#', or ""
	Display string
	// TargetAt and SubpathAt are offsets into the string that was split.
	TargetAt, SubpathAt int
}

// SplitLink takes apart what stands between a wikilink's brackets, as Obsidian does.
func SplitLink(inner string) Wikilink {
	var link Wikilink
	// A leading pipe is part of the target. In a table the pipe is written `\|`.
	if pipe := strings.IndexByte(inner, '|'); pipe > 0 {
		inner, link.Display = strings.TrimSuffix(inner[:pipe], `\`), inner[pipe+1:]
	}
	inner = strings.TrimRight(inner, spaces)
	link.TargetAt = len(inner) - len(strings.TrimLeft(inner, spaces))
	if link.SubpathAt = strings.IndexByte(inner, '#'); link.SubpathAt < 0 {
		link.SubpathAt = len(inner)
	}
	link.Target = strings.TrimRight(inner[link.TargetAt:link.SubpathAt], spaces)
	link.Subpath = inner[link.SubpathAt:]
	return link
}

// ParseWikilink is SplitLink for a string that is one whole link or embed,
// brackets included. It reports false for any other.
func ParseWikilink(whole string) (Wikilink, bool) {
	inner, opened := strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(whole), "!"), "[[")
	inner, closed := strings.CutSuffix(inner, "]]")
	if !opened || !closed {
		return Wikilink{}, false
	}
	link, start := SplitLink(inner), strings.Index(whole, "[[")+len("[[")
	link.TargetAt += start
	link.SubpathAt += start
	return link, true
}
