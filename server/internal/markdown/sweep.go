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

// keepLinks drops the splices in the subpath of a link that works, and those
// elsewhere in it unless it would still work. One that covers a whole link means it.
func (s Sweep) keepLinks(doc *Doc, splices []Splice) []Splice {
	spared := map[Span]bool{}
	spare := func(splices []Splice) {
		for _, splice := range splices {
			spared[splice.Span] = true
		}
	}
	for _, link := range doc.Links {
		first, _ := slices.BinarySearchFunc(splices, link.Span.Start+1, func(splice Splice, at int) int { return splice.End - at })
		var inPath, inSubpath, around []Splice
		for _, splice := range splices[first:] {
			if link.InProperty || splice.Start >= link.Span.End {
				break
			}
			switch {
			case splice.Start < link.path.Start && splice.End >= link.Span.End:
			case splice.End <= link.path.Start || splice.Start >= link.subpath.End:
				around = append(around, splice)
			case splice.Start < link.path.End:
				inPath = append(inPath, splice)
			default:
				inSubpath = append(inSubpath, splice)
			}
		}
		if len(inPath)+len(inSubpath)+len(around) == 0 || !s.Reaches(link.Target) {
			continue
		}
		spare(inSubpath)
		// Another file may lack the heading or block.
		if link.Subpath != "" || !s.stillWorks(doc.Text, link, slices.Concat(inPath, around)) {
			spare(inPath)
			if !s.stillWorks(doc.Text, link, around) {
				spare(around)
			}
		}
	}
	return slices.DeleteFunc(splices, func(splice Splice) bool { return spared[splice.Span] })
}

func (s Sweep) stillWorks(text string, link Link, splices []Splice) bool {
	if len(splices) == 0 {
		return true
	}
	whole := link.Span
	for _, splice := range splices {
		whole = Span{min(whole.Start, splice.Start), max(whole.End, splice.End)}
	}
	shifted := make([]Splice, len(splices))
	for i, splice := range splices {
		shifted[i] = Splice{splice.shift(-whole.Start), splice.Text}
	}
	return slices.ContainsFunc(Scan(Apply(whole.In(text), shifted...)).Links, func(now Link) bool { return s.Reaches(now.Target) })
}
