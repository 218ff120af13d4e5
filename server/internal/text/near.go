package text

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// NearMisses finds, among many names, the few that each of some mistyped ones may have meant.
// The many are offered one by one and not kept, since a vault's would not fit in the processor's cache.
type NearMisses struct {
	wanted []spelling
	found  [][]suggestion // for each wanted, the nearest first
}

type suggestion struct {
	meaning  string
	distance int
}

type spelling struct {
	// A bit for each character, for each that comes twice, and for each two in a row rules out most names at once.
	letters, twice, pairs uint64

	length    int // in characters
	tolerance int // how many slips still make a near miss of it
	folded    string
}

func spell(name string) spelling {
	s := spelling{folded: Fold(strings.TrimSpace(name))}
	previous := ' '
	for _, r := range s.folded {
		letter := uint64(1) << (uint32(r) % 61)
		s.pairs, previous = s.pairs|1<<(uint32(previous*7+r)%64), r
		s.length, s.twice, s.letters = s.length+1, s.twice|s.letters&letter, s.letters|letter
	}
	s.tolerance = min(max(1, s.length/4), 4, s.length/2)
	return s
}

// NewNearMisses begins to look for the near misses of these names.
func NewNearMisses(wanted ...string) *NearMisses {
	m := &NearMisses{found: make([][]suggestion, len(wanted))}
	for _, name := range wanted {
		m.wanted = append(m.wanted, spell(name))
	}
	return m
}

// Offer considers a name, and what to suggest for it.
func (m *NearMisses) Offer(name, meaning string) {
	offered := spell(name)
	for i := range m.wanted {
		w := &m.wanted[i]
		if w.lacks(&offered) > w.tolerance {
			continue
		}
		if distance := w.distance(&offered); distance <= w.tolerance {
			m.found[i] = withSuggestion(m.found[i], suggestion{meaning, distance})
		}
	}
}

func withSuggestion(list []suggestion, s suggestion) []suggestion {
	const most = 3
	if at := slices.IndexFunc(list, func(other suggestion) bool { return other.meaning == s.meaning }); at >= 0 {
		if list[at].distance <= s.distance {
			return list
		}
		list = slices.Delete(list, at, at+1)
	}
	list = append(list, s)
	slices.SortStableFunc(list, func(a, b suggestion) int { return a.distance - b.distance })
	return list[:min(most, len(list))]
}

// Of returns the meanings of at most three near misses of the ith wanted name, the nearest first.
// A name with other digits is none: it is another day's, or another volume's.
func (m *NearMisses) Of(i int) (meanings []string) {
	for _, s := range m.found[i] {
		meanings = append(meanings, s.meaning)
	}
	return meanings
}

// lacks is at most the number of this name's characters that the other is short of.
func (s *spelling) lacks(other *spelling) int {
	return bits.OnesCount64(s.letters&^other.letters) + bits.OnesCount64(s.twice&^other.twice)
}

func (s *spelling) digits() string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, s.folded)
}

// distance counts the slips between two names. A longer name that holds this one is at the tolerance.
func (s *spelling) distance(other *spelling) int {
	distance := s.tolerance + 1
	missing, extra := s.lacks(other), other.lacks(s)
	pairsLost := max(bits.OnesCount64(s.pairs&^other.pairs), bits.OnesCount64(other.pairs&^s.pairs))
	slips := max(missing, extra, s.length-other.length, other.length-s.length, pairsLost/2) // a swap parts three pairs, any other slip two
	if slips <= s.tolerance && s.digits() == other.digits() {
		distance = levenshtein.ComputeDistance(s.folded, other.folded)
		if distance == 2 && s.letters == other.letters && s.length == other.length { // two letters have swapped
			distance = 1
		}
	}
	if missing == 0 && s.length > 2 && strings.Contains(other.folded, s.folded) {
		distance = min(distance, s.tolerance)
	}
	return distance
}
