package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A band is how many notes a query word is in.
type band int

const (
	rare band = iota
	middling
	common
)

var allBands = []band{rare, middling, common}

func (b band) String() string { return [...]string{"rare", "middling", "common"}[b] }

func (b band) holds(count, notes int) bool {
	switch b {
	case rare:
		return count >= 1 && count <= min(10, max(1, notes/600))
	case middling:
		return count >= max(2, notes/200) && count <= max(4, notes/30)
	}
	return count >= notes/10
}

// A word is a query, with the number of files that a plain scan finds it in.
type word struct {
	text  string
	band  band
	files int
}

// A wordPool hands out each of a vault's words at most once.
type wordPool struct {
	notesWith map[string]*tally
	notes     int
	unused    map[band][]string
}

type tally struct{ notes, lastNote int }

func (p *wordPool) count(text string) {
	if p.notes++; p.notesWith == nil {
		p.notesWith = map[string]*tally{}
	}
	for token := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }) {
		if isUnspaced(token) {
			runes := []rune(token)
			token = string(runes[:min(3, len(runes))])
		}
		t := p.notesWith[token]
		if t == nil {
			t = &tally{}
			p.notesWith[strings.Clone(token)] = t
		}
		if t.lastNote != p.notes {
			t.notes, t.lastNote = t.notes+1, p.notes
		}
	}
}

func isUnspaced(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return first >= 0x0E00 && unicode.In(first, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// freshWords draws count words that have not been drawn before, taking the bands in turn.
func (v *vault) freshWords(count int, bands ...band) ([]word, error) {
	p := &v.words
	if p.unused == nil {
		p.unused = map[band][]string{}
		for text, t := range p.notesWith {
			for _, b := range allBands {
				// Four letters, or two characters of a script that needs fewer.
				if b.holds(t.notes, p.notes) && (utf8.RuneCountInString(text) >= 4 || len(text) >= 6 && text[0] >= 0xE3) {
					p.unused[b] = append(p.unused[b], text)
				}
			}
		}
		for _, b := range allBands {
			slices.Sort(p.unused[b])
			v.random.Shuffle(len(p.unused[b]), func(i, j int) { p.unused[b][i], p.unused[b][j] = p.unused[b][j], p.unused[b][i] })
		}
	}
	var words []word
	for len(words) < count {
		b := bands[len(words)%len(bands)]
		if len(p.unused[b]) == 0 {
			return nil, fmt.Errorf("the vault has too few %s words; use a larger one, or fewer -samples", b)
		}
		w := word{text: p.unused[b][0], band: b}
		p.unused[b] = p.unused[b][1:]
		// Search also finds a word inside others, which can move it out of its band.
		if w.files = v.filesWith(w.text); b.holds(w.files, p.notes) {
			words = append(words, w)
		}
	}
	return words, nil
}

func (v *vault) filesWith(text string) (count int) {
	text = fold(text)
	for _, folded := range v.folded {
		if strings.Contains(folded, text) {
			count++
		}
	}
	return count
}

// fold drops case and accents. It shares no code with the index, whose answers it checks.
func fold(s string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36F {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFD.String(s)))
}
