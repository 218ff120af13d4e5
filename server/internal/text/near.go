package text

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// NameList finds, among many names, the few that a mistyped one may have meant.
type NameList struct {
	names   []listedName
	letters []uint64 // of each name, side by side, since they rule out most
}

type listedName struct {
	spelling
	meaning string
}

type spelling struct {
	folded string
	digits string
	length int // in characters
	// A bit for each character and for each two in a row rules out most names at once.
	letters, pairs uint64
}

func spell(name string) spelling {
	s := spelling{folded: Fold(strings.TrimSpace(name))}
	previous := ' '
	for _, r := range s.folded {
		s.pairs, previous = s.pairs|1<<((previous*7+r)%64), r
		if s.length, s.letters = s.length+1, s.letters|1<<(r%61); '0' <= r && r <= '9' && len(s.digits) < 32 {
			s.digits += string(r)
		}
	}
	return s
}

// Grow makes room for more names.
func (l *NameList) Grow(names int) {
	l.names, l.letters = slices.Grow(l.names, names), slices.Grow(l.letters, names)
}

// Add lists a name, and what to suggest for it.
func (l *NameList) Add(name, meaning string) {
	s := spell(name)
	l.names, l.letters = append(l.names, listedName{s, meaning}), append(l.letters, s.letters)
}

// Near returns the meanings of at most three near misses, the nearest first.
// A name with other digits is none: it is another day's, or another volume's.
func (l *NameList) Near(name string) []string {
	const most = 3
	type suggestion struct {
		meaning  string
		distance int
	}
	var near []suggestion
	wanted := spell(name)
	tolerance := min(max(1, wanted.length/4), 4, wanted.length/2)
	for i, letters := range l.letters {
		if bits.OnesCount64(wanted.letters&^letters) > tolerance {
			continue
		}
		if distance := wanted.distance(&l.names[i].spelling, tolerance); distance <= tolerance {
			near = append(near, suggestion{l.names[i].meaning, distance})
		}
	}
	slices.SortStableFunc(near, func(a, b suggestion) int { return a.distance - b.distance })
	var meanings []string
	for _, s := range near {
		if len(meanings) < most && !slices.Contains(meanings, s.meaning) {
			meanings = append(meanings, s.meaning)
		}
	}
	return meanings
}

// distance counts the slips between two names. A longer name that holds this one is at the tolerance.
func (s *spelling) distance(other *spelling, tolerance int) int {
	distance := tolerance + 1
	missing, extra := bits.OnesCount64(s.letters&^other.letters), bits.OnesCount64(other.letters&^s.letters)
	pairsLost := max(bits.OnesCount64(s.pairs&^other.pairs), bits.OnesCount64(other.pairs&^s.pairs))
	slips := max(missing, extra, s.length-other.length, other.length-s.length, pairsLost/2) // a swap parts three pairs, any other slip two
	if slips <= tolerance && s.digits == other.digits {
		distance = levenshtein.ComputeDistance(s.folded, other.folded)
		if distance == 2 && s.letters == other.letters && s.length == other.length { // two letters have swapped
			distance = 1
		}
	}
	if missing == 0 && s.length > 2 && strings.Contains(other.folded, s.folded) {
		distance = min(distance, tolerance)
	}
	return distance
}
