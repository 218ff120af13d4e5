package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Mentions returns the offsets at which a note's body holds one of names, as
// whole words in any letter case, outside links, tags and code; one for each line.
func Mentions(text string, names []string) (offsets []int) {
	var found []Span
	for _, name := range names {
		found = appendWholeWords(found, text, name)
	}
	if found == nil {
		return nil
	}
	slices.SortFunc(found, func(a, b Span) int { return a.Start - b.Start })
	doc, code := FindCode(text)
	marked := united(append(code.All(), doc.linksAndTags()...))
	nextLine := doc.Body
	for _, span := range found {
		if span.Start >= nextLine && span.End <= doc.data && !marked.Touch(span) && !inWebLink(text, span) {
			offsets = append(offsets, span.Start)
			_, nextLine = lineEnd(text, span.Start)
		}
	}
	return offsets
}

func (d *Doc) linksAndTags() (all []Span) {
	for _, link := range d.Links {
		all = append(all, link.Span)
	}
	for _, tag := range d.Tags {
		all = append(all, tag.Span)
	}
	return all
}

// inWebLink reports whether a span lies in an address, or in the text of a link to one.
func inWebLink(text string, s Span) bool {
	const reach = 1000
	before, after := text[max(0, s.Start-reach):s.Start], text[s.End:min(len(text), s.End+reach)]
	if strings.Contains(before[strings.LastIndexAny(before, " \t\n")+1:], "://") {
		return true
	}
	open, closer := strings.LastIndexAny(before, "[]\n"), strings.IndexAny(after, "[]\n")
	return byteAt(before, open) == '[' && closer >= 0 && strings.HasPrefix(after[closer:], "](")
}

// appendWholeWords adds the places of name in text, whatever their letter case or Unicode form.
func appendWholeWords(found []Span, text, name string) []Span {
	for _, form := range slices.Compact([]string{norm.NFC.String(name), norm.NFD.String(name)}) {
		first, _ := utf8.DecodeRuneInString(form)
		last, _ := utf8.DecodeLastRuneInString(form)
		for initial := first; form != ""; {
			for at := 0; ; at++ {
				next := strings.IndexRune(text[at:], initial)
				if next < 0 {
					break
				}
				at += next
				before, _ := utf8.DecodeLastRuneInString(text[:at])
				if end := at + foldedPrefix(text[at:], form); end > at && !joined(before, first) {
					if after, _ := utf8.DecodeRuneInString(text[end:]); !joined(last, after) {
						found = append(found, Span{at, end})
					}
				}
			}
			if initial = unicode.SimpleFold(initial); initial == first {
				break
			}
		}
	}
	return found
}

// foldedPrefix returns the length of the start of text that is prefix in some letter case, or 0.
func foldedPrefix(text, prefix string) (length int) {
	for _, want := range prefix {
		got, size := utf8.DecodeRuneInString(text[length:])
		if size == 0 || got != want && unicode.ToLower(unicode.ToUpper(got)) != unicode.ToLower(unicode.ToUpper(want)) {
			return 0
		}
		length += size
	}
	return length
}

// joined reports whether two neighbouring characters are of one word. Some scripts put no spaces between words.
func joined(a, b rune) bool {
	inWord := func(r rune) bool {
		spaced := r < 0xe00 || !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
		return spaced && (unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r))
	}
	return inWord(a) && inWord(b)
}
