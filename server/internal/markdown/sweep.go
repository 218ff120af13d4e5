package markdown

import (
	"slices"
	"strings"
)

// Sweep is a replacement that is made in many notes at once. Nobody has looked
// at each place, so it keeps out of those where it would do more than reword.
type Sweep struct {
	// Find returns the replacements for a body, in order. Its lines end in LF.
	Find        func(body string) ([]Splice, error)
	IncludeCode bool
	// Reaches reports whether a link's path part, written in this note, leads to a file.
	Reaches func(target string) bool
}

// Swept is what a Sweep did to one note.
type Swept struct {
	Text     string
	Replaced int
	// InLinks counts the matches that were left because a link would have stopped working.
	InLinks int
}

// Run replaces within a note's body, but for a plugin's data at its end.
func (s Sweep) Run(text string) (Swept, error) {
	doc, found := FindCode(text)
	splices, err := s.find(text, Span{doc.Body, doc.data})
	if err != nil || len(splices) == 0 {
		return Swept{Text: text}, err
	}
	if !s.IncludeCode {
		code := found.All()
		splices = slices.DeleteFunc(splices, func(splice Splice) bool { return code.Touch(splice.Span) })
	}
	matches := len(splices)
	splices = s.keepLinks(doc, splices)
	return Swept{Text: Apply(text, splices...), Replaced: len(splices), InLinks: matches - len(splices)}, nil
}

// find runs Find on a part of text as if its lines ended in LF.
func (s Sweep) find(text string, body Span) ([]Splice, error) {
	plain := strings.ReplaceAll(body.In(text), "\r\n", "\n")
	splices, err := s.Find(plain)
	at, read := body.Start, 0
	original := func(offset int) int {
		for ; read < offset; read, at = read+1, at+1 {
			if strings.HasPrefix(text[at:], "\r\n") {
				at++
			}
		}
		return at
	}
	for i, splice := range splices {
		splices[i] = Splice{Span{original(splice.Start), original(splice.End)}, matchEndings(text, splice.Text)}
	}
	return slices.DeleteFunc(splices, func(splice Splice) bool { return splice.In(text) == splice.Text }), err
}

// keepLinks drops the splices in the subpath of a link that works, and those in
// its path part unless that would work too. One that covers a whole link means it.
func (s Sweep) keepLinks(doc *Doc, splices []Splice) []Splice {
	spared := map[Span]bool{}
	for _, link := range doc.Links {
		first, _ := slices.BinarySearchFunc(splices, link.path.Start+1, func(splice Splice, at int) int { return splice.End - at })
		var inPath, inSubpath []Splice
		for _, splice := range splices[first:] {
			if link.InProperty || splice.Start >= link.subpath.End {
				break
			}
			if splice.Start < link.path.End {
				inPath = append(inPath, splice)
			} else {
				inSubpath = append(inSubpath, splice)
			}
		}
		if len(inPath)+len(inSubpath) == 0 || !s.Reaches(link.Target) {
			continue
		}
		if s.stillWorks(doc.Text, link, inPath) {
			inPath = nil
		}
		for _, splice := range slices.Concat(inPath, inSubpath) {
			spared[splice.Span] = true
		}
	}
	return slices.DeleteFunc(splices, func(splice Splice) bool { return spared[splice.Span] })
}

func (s Sweep) stillWorks(text string, link Link, splices []Splice) bool {
	if len(splices) == 0 || splices[0].Start < link.path.Start && splices[0].End >= link.Span.End {
		return true
	}
	around := Span{min(link.Span.Start, splices[0].Start), max(link.Span.End, splices[len(splices)-1].End)}
	shifted := make([]Splice, len(splices))
	for i, splice := range splices {
		shifted[i] = Splice{splice.shift(-around.Start), splice.Text}
	}
	return slices.ContainsFunc(Scan(Apply(around.In(text), shifted...)).Links, func(now Link) bool { return s.Reaches(now.Target) })
}
