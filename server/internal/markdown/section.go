package markdown

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Bounds on the choices that a TargetError lists.
const (
	maxChoices      = 30
	maxChoiceLength = 120
)

// TargetError says that a heading, block, text or task is missing or not unique.
type TargetError struct {
	Ambiguous bool
	problem   string
	choices   []string
}

func (e *TargetError) Error() string {
	if len(e.choices) == 0 {
		return e.problem
	}
	text := e.problem + ": " + strings.Join(e.choices[:min(len(e.choices), maxChoices)], ", ")
	if more := len(e.choices) - maxChoices; more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}

func choice(name string, line int) string {
	return fmt.Sprintf("%.*q (line %d)", maxChoiceLength, name, line)
}

// Section is a heading and what stands under it, subsections included.
type Section struct {
	Heading Heading
	Body    Span // from the line after the heading up to the next heading that is no deeper, or the tail
}

// Section finds a heading by its text, with or without its #s; "A#B" is B under
// A. An exact match wins over one that ignores case, and that over one that
// ignores punctuation, as links do. The error is a *TargetError.
func (d *Doc) Section(heading string) (Section, error) {
	matches := d.matchHeadings(strings.TrimSpace(heading))
	switch {
	case len(matches) == 1:
		return d.sectionAt(matches[0]), nil
	case len(d.Headings) == 0:
		return Section{}, &TargetError{problem: fmt.Sprintf("no heading %.*q: the note has no headings", maxChoiceLength, heading)}
	}
	err := &TargetError{problem: fmt.Sprintf("no heading %.*q; choose one of", maxChoiceLength, heading)}
	if len(matches) == 0 {
		for _, h := range d.Headings {
			err.choices = append(err.choices, choice(h.Text, h.Line))
		}
		return Section{}, err
	}
	err.Ambiguous = true
	err.problem = fmt.Sprintf("%d headings match %.*q; name its parent too, or work by line", len(matches), maxChoiceLength, heading)
	parents := d.headingParents()
	for _, i := range matches {
		name := d.Headings[i].Text
		if parent := parents[i]; parent >= 0 {
			name = fmt.Sprintf("%.*s#%s", maxChoiceLength, d.Headings[parent].Text, name)
		}
		err.choices = append(err.choices, choice(name, d.Headings[i].Line))
	}
	return Section{}, err
}

func (d *Doc) sectionAt(i int) Section {
	next := i + 1
	for next < len(d.Headings) && d.Headings[next].Level > d.Headings[i].Level {
		next++
	}
	return Section{d.Headings[i], d.bodyUpTo(i, next)}
}

// bodyUpTo returns the lines between heading i and heading next, or the end of
// the note. They stop short of a tail, and of the blank lines that set it off.
func (d *Doc) bodyUpTo(i, next int) Span {
	_, start := lineEnd(d.Text, d.Headings[i].Span.End)
	body := Span{start, len(d.Text)}
	if next < len(d.Headings) {
		body.End = d.Headings[next].Span.Start
	}
	stops := []int{d.Tail(), d.data, d.Payload.Start}
	if rule, ok := d.archiveRule(min(next, len(d.Headings)-1)); ok {
		stops = append(stops, rule)
	}
	for _, stop := range stops {
		if stop > d.Headings[i].Span.Start && stop <= body.End && stop < len(d.Text) {
			body.End = endOfText(d.Text, Span{start, stop})
		}
	}
	return body
}

// headingParents gives the index of each heading's parent, or -1.
func (d *Doc) headingParents() []int {
	parents := make([]int, len(d.Headings))
	for i, h := range d.Headings {
		parent := i - 1
		for parent >= 0 && d.Headings[parent].Level >= h.Level {
			parent = parents[parent]
		}
		parents[i] = parent
	}
	return parents
}

func (d *Doc) matchHeadings(query string) []int {
	if query == "" {
		return nil
	}
	// The query may be a heading's text, its whole line, or a path.
	type reading struct {
		path  []string
		level int
	}
	readings := []reading{{path: []string{query}}}
	if level, text := atxHeading(query); level > 0 {
		readings = []reading{{[]string{text.In(query)}, level}}
	}
	if path := strings.FieldsFunc(query, func(r rune) bool { return r == '#' }); len(path) > 1 || len(path) == 1 && query[0] == '#' && readings[0].level == 0 {
		readings = append(readings, reading{path: path})
	}
	parents := d.headingParents()
	forms := []func(string) string{strings.TrimSpace, foldText, headingKey, keyWithoutID}
	if d.hasLanes() {
		forms = append(forms, func(text string) string { return headingKey(cardLimit.ReplaceAllString(text, "")) })
	}
	for _, key := range forms {
		keys := make([]string, len(d.Headings))
		for i, h := range d.Headings {
			keys[i] = key(h.Text)
		}
		for _, r := range readings {
			path := make([]string, len(r.path))
			for i, name := range r.path {
				path[i] = key(name)
			}
			var matches []int
			for i, h := range d.Headings {
				if (r.level == 0 || r.level == h.Level) && endsPath(path, i, keys, parents) {
					matches = append(matches, i)
				}
			}
			if len(matches) > 0 && !slices.Contains(path, "") {
				return matches
			}
		}
	}
	return nil
}

// endsPath reports whether heading i is the path's last name and the others
// are among its ancestors, in order.
func endsPath(path []string, i int, keys []string, parents []int) bool {
	if keys[i] != path[len(path)-1] {
		return false
	}
	for ; i >= 0 && len(path) > 0; i = parents[i] {
		if keys[i] == path[len(path)-1] {
			path = path[:len(path)-1]
		}
	}
	return len(path) == 0
}

// foldText removes differences of case, Unicode form and spacing.
func foldText(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(norm.NFC.String(text))), " ")
}

// headingKey is the form in which Obsidian compares a link with a heading.
func headingKey(text string) string {
	return foldText(strings.Map(func(r rune) rune {
		if strings.ContainsRune("!\"#$%&()*+,./:;<=>?@[\\]^`{|}~", r) {
			return ' '
		}
		return r
	}, text))
}

// keyWithoutID is headingKey without the block id that may end a heading, which readers do not see.
func keyWithoutID(text string) string {
	if caret := blockIDStart(text); caret > 0 {
		text = text[:caret]
	}
	return headingKey(text)
}
