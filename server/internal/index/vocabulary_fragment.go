package index

import (
	"math/bits"
	"strings"
)

// containing visits every token that holds a fragment.
func (v *vocabulary) containing(fragment string, visit func(token string, list postings)) {
	var grams []uint32
	for at := 0; at+3 <= len(fragment) && len(grams) < 16; at++ {
		grams = append(grams, gram(fragment, at))
	}
	for number, page := range v.pages {
		blocks, shelf := ^uint64(0), v.shelves[number/shelfPages]
		for _, g := range grams {
			blocks &= shelf[g][number%shelfPages]
		}
		count := min(pageTerms, v.size-uint32(number)*pageTerms)
		for blocks != 0 {
			first := bits.TrailingZeros64(blocks)
			end := first + bits.TrailingZeros64(^(blocks >> first))
			page.scan(uint32(first)*blockTerms, min(uint32(end)*blockTerms, count), fragment, visit)
			blocks &= ^uint64(0) << end
		}
	}
}

func (p *termPage) scan(i, end uint32, fragment string, visit func(string, postings)) {
	for ; i < end; i++ {
		start := p.start(i)
		at := indexOf(asString(p.text[start:p.terms[end-1].end]), fragment)
		if at < 0 {
			return
		}
		for p.terms[i].end <= start+uint32(at) {
			i++
		}
		visit(p.token(i), p.postings(i))
	}
}

// indexOf is strings.Index, but quick for other scripts too, where nearly every
// character begins with the same byte: it looks first for one that tells them apart.
func indexOf(s, needle string) int {
	lead := 0
	if needle != "" && needle[0] >= 0xc0 {
		lead = min(bits.LeadingZeros8(^needle[0]), len(needle)) - 1
	}
	for from := lead; from <= len(s); from++ {
		at := strings.Index(s[from:], needle[lead:])
		if at < 0 {
			break
		}
		from += at
		if s[from-lead:from] == needle[:lead] {
			return from - lead
		}
	}
	return -1
}
