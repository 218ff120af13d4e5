package markdown

import (
	"fmt"
	"slices"
	"strings"
)

// Anchors are the places in a note that a link's subpath can reach: its
// headings, its blocks that have ids, and its footnotes.
type Anchors struct {
	outline outline
	list    []anchor // the headings first, as outline numbers them; each kind in file order
}

type anchor struct {
	kind  anchorKind
	name  string // as a subpath spells it, without the '#'
	start int
}

type anchorKind uint8

const (
	headingAnchor anchorKind = iota
	blockAnchor
	footnoteAnchor
)

// Anchors finds the note's anchors. It scans the note again if it may have block ids or footnotes.
func (d *Doc) Anchors() *Anchors {
	a := &Anchors{outline: newOutline(d)}
	for _, h := range d.Headings {
		a.list = append(a.list, anchor{headingAnchor, linkName(h.Text), h.Span.Start})
	}
	if !strings.Contains(d.Text, "^") {
		return a
	}
	for _, b := range d.namedBlocks() {
		a.list = append(a.list, anchor{blockAnchor, "^" + b.id, b.caret})
	}
	for _, def := range d.allDefinitions() {
		if isFootnote(def.label) {
			a.list = append(a.list, anchor{footnoteAnchor, def.label, def.lines.Start})
		}
	}
	return a
}

func kindOfSubpath(subpath string) anchorKind {
	switch {
	case strings.HasPrefix(subpath, "#^"):
		return blockAnchor
	case strings.HasPrefix(subpath, "#[^"):
		return footnoteAnchor
	}
	return headingAnchor
}

func headingNames(subpath string) []string {
	return strings.FieldsFunc(subpath, func(r rune) bool { return r == '#' })
}

// find returns the number of the anchor that a subpath reaches, or -1.
func (a *Anchors) find(subpath string) int {
	if kind := kindOfSubpath(subpath); kind != headingAnchor {
		name := strings.TrimSpace(subpath[1:])
		return slices.IndexFunc(a.list, func(c anchor) bool { return c.kind == kind && strings.EqualFold(c.name, name) })
	}
	if steps := a.outline.walk(headingNames(subpath)); len(steps) > 0 {
		return steps[len(steps)-1]
	}
	return -1
}

// Has reports whether a subpath, with its '#', leads somewhere. An empty one is the note itself.
func (a *Anchors) Has(subpath string) bool {
	return strings.Trim(subpath, "# ") == "" || a.find(subpath) >= 0
}

// Same reports whether two subpaths lead to one place or, leading nowhere, are spelt alike.
func (a *Anchors) Same(one, other string) bool {
	if i := a.find(one); i >= 0 {
		return i == a.find(other)
	}
	return kindOfSubpath(one) == kindOfSubpath(other) && headingKey(one) == headingKey(other)
}

// Like lists the names, without '#', of the anchors that are of a subpath's kind.
func (a *Anchors) Like(subpath string) []string {
	var names []string
	for _, i := range a.among(kindOfSubpath(subpath), func(int) bool { return true }) {
		names = append(names, a.list[i].name)
	}
	return names
}

// among lists the numbers of the anchors of a kind whose offsets fit.
func (a *Anchors) among(kind anchorKind, fits func(start int) bool) (numbers []int) {
	for i, c := range a.list {
		if c.kind == kind && fits(c.start) {
			numbers = append(numbers, i)
		}
	}
	return numbers
}

// subpathTo returns a subpath that reaches an anchor: was, if that does. Where an
// earlier heading answers to the name, it adds ancestors until the meaning is clear.
func (a *Anchors) subpathTo(i int, was string) (string, error) {
	if a.find(was) == i {
		return was, nil
	}
	subpath := ""
	for step := i; step >= 0; step = a.outline.parents[step] {
		if subpath = "#" + a.list[step].name + subpath; a.find(subpath) == i {
			return subpath, nil
		}
		if a.list[i].kind != headingAnchor {
			break
		}
	}
	return "", fmt.Errorf("a link to %.*q could not reach it afterwards, since no name would tell it from the others; "+
		"give it a name of its own first", maxChoiceLength, was)
}

// Follow returns the subpath that leads, in a later version of the note whose
// anchors may be spelt otherwise, to where subpath leads in this one. It
// reports false if that place is gone.
func (a *Anchors) Follow(later *Anchors, subpath string) (string, bool) {
	i := a.find(subpath)
	if i < 0 {
		return subpath, true
	}
	all := func(int) bool { return true }
	before, after := a.among(a.list[i].kind, all), later.among(a.list[i].kind, all)
	if len(before) != len(after) {
		return subpath, later.Has(subpath)
	}
	followed, err := later.subpathTo(after[slices.Index(before, i)], subpath)
	if err != nil {
		return subpath, false
	}
	return followed, true
}

// Equal reports whether every subpath leads to the same place in both.
func (a *Anchors) Equal(other *Anchors) bool {
	sameLevel := func(x, y Heading) bool { return x.Level == y.Level }
	return slices.EqualFunc(a.list, other.list, func(x, y anchor) bool { return x.name == y.name }) &&
		slices.EqualFunc(a.outline.headings, other.outline.headings, sameLevel)
}
