package postings

import (
	"math/bits"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

// Containing visits every token that holds a fragment.
func (v *Vocabulary) Containing(fragment string, visit func(token string, list List)) {
	var grams []uint32
	for at := 0; at+3 <= len(fragment) && len(grams) < 16; at++ {
		grams = append(grams, gram(fragment, at))
	}
	for number, page := range v.pages {
		blocks, gramFilter := ^uint64(0), v.filters[number/filterPages]
		for _, g := range grams {
			blocks &= gramFilter[g][number%filterPages]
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

func (p *termPage) scan(i, end uint32, fragment string, visit func(string, List)) {
	for ; i < end; i++ {
		start := p.start(i)
		at := terms.Index(asString(p.text[start:p.terms[end-1].end]), fragment)
		if at < 0 {
			return
		}
		for p.terms[i].end <= start+uint32(at) {
			i++
		}
		visit(p.token(i), p.postings(i))
	}
}
