package jsregexp

import (
	"context"
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// automaton runs a compiled expression as a DFA whose states are built as they
// are met. Package regexp has none, and takes thirty times as long to tell that
// a vault holds no match.
type automaton struct {
	program *syntax.Prog
	// Characters that the program cannot tell apart form a class; starts holds the first of each.
	starts []rune
	ascii  [utf8.RuneSelf]int32

	states []dfaState
	known  map[string]int32
	next   []int32 // a row for each state; an entry is the start of another row, unbuilt or accepted
	size   int

	visited []bool
	stack   []uint32
}

// dfaState is the instructions that wait for a character, and the kind of character just read.
type dfaState struct {
	waiting  []uint32
	previous rune
}

const (
	unbuilt  = -1
	accepted = -2
	// Past this many table entries and instructions the states are built afresh.
	maxAutomatonSize = 1 << 19
)

func newAutomaton(program *syntax.Prog) *automaton {
	starts := []rune{0, '\n', '\n' + 1, '0', '9' + 1, 'A', 'Z' + 1, '_', '_' + 1, 'a', 'z' + 1}
	seen := map[*rune]bool{} // the copies of a repeated class share their ranges
	for _, inst := range program.Inst {
		if len(inst.Rune) == 0 || seen[&inst.Rune[0]] {
			continue
		}
		seen[&inst.Rune[0]] = true
		if first := inst.Rune[0]; len(inst.Rune) == 1 {
			starts = append(starts, first, first+1)
			for r := unicode.SimpleFold(first); r != first; r = unicode.SimpleFold(r) {
				starts = append(starts, r, r+1)
			}
		}
		for i := 0; i+1 < len(inst.Rune); i += 2 {
			starts = append(starts, inst.Rune[i], inst.Rune[i+1]+1)
		}
	}
	slices.Sort(starts)
	a := &automaton{program: program, starts: slices.Compact(starts), visited: make([]bool, len(program.Inst))}
	for c := range a.ascii {
		a.ascii[c] = a.classOf(rune(c))
	}
	a.reset()
	return a
}

func (a *automaton) classOf(r rune) int32 {
	if last := len(a.starts) - 1; r >= a.starts[last] {
		return int32(last)
	}
	at, found := slices.BinarySearch(a.starts, r)
	if !found {
		at--
	}
	return int32(at)
}

// reset leaves only row 0, the state before any text.
func (a *automaton) reset() {
	a.states, a.next, a.known, a.size = nil, a.next[:0], map[string]int32{}, 0
	a.row(dfaState{previous: -1})
}

func (a *automaton) row(s dfaState) int32 {
	key := []byte{byte(s.previous)}
	for _, pc := range s.waiting {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	row, known := a.known[string(key)]
	if !known {
		row = int32(len(a.next))
		a.known[string(key)] = row
		a.states = append(a.states, s)
		for range a.width() {
			a.next = append(a.next, unbuilt)
		}
		a.size += a.width() + len(s.waiting)
	}
	return row
}

// width is the length of a row: each class, then the end of the text.
func (a *automaton) width() int { return len(a.starts) + 1 }

// firstEnd returns the least offset at which a match ends, or -1. It reads CRLF as LF.
func (a *automaton) firstEnd(ctx context.Context, text string) (int, error) {
	row, next := int32(0), a.next
	for i := 0; ; {
		class, width := int32(len(a.starts)), 1
		switch {
		case i >= len(text):
		case text[i] >= utf8.RuneSelf:
			var r rune
			r, width = utf8.DecodeRuneInString(text[i:])
			class = a.classOf(r)
		case text[i] == '\r' && i+1 < len(text) && text[i+1] == '\n':
			class, width = a.ascii['\n'], 2
		default:
			class = a.ascii[text[i]]
		}
		to := next[row+class]
		if to == unbuilt {
			if err := ctx.Err(); err != nil {
				return -1, err
			}
			to = a.build(row, class)
			next = a.next
		}
		if to == accepted {
			return i, nil
		}
		if i >= len(text) {
			return -1, nil
		}
		row, i = to, i+width
	}
}

func (a *automaton) build(row, class int32) int32 {
	r := rune(-1)
	if int(class) < len(a.starts) {
		r = a.starts[class]
	}
	waiting, matched := a.step(a.states[int(row)/a.width()], r)
	if matched {
		a.next[row+class] = accepted
		return accepted
	}
	state := dfaState{waiting: waiting, previous: ' '}
	if r == '\n' {
		state.previous = '\n'
	} else if syntax.IsWordChar(r) {
		state.previous = 'a'
	}
	if a.size > maxAutomatonSize {
		a.reset()
		return a.row(state)
	}
	to := a.row(state)
	a.next[row+class] = to
	return to
}

// step follows every path from a state, and from the program's start, over one
// character. It reports a match that ends before the character.
func (a *automaton) step(from dfaState, r rune) (waiting []uint32, matched bool) {
	holds := syntax.EmptyOpContext(from.previous, r)
	clear(a.visited)
	a.stack = append(append(a.stack[:0], uint32(a.program.Start)), from.waiting...)
	for len(a.stack) > 0 {
		pc := a.stack[len(a.stack)-1]
		a.stack = a.stack[:len(a.stack)-1]
		if a.visited[pc] {
			continue
		}
		a.visited[pc] = true
		switch inst := &a.program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return nil, true
		case syntax.InstAlt, syntax.InstAltMatch:
			a.stack = append(a.stack, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			a.stack = append(a.stack, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^holds == 0 {
				a.stack = append(a.stack, inst.Out)
			}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if r >= 0 && inst.MatchRune(r) {
				waiting = append(waiting, inst.Out)
			}
		}
	}
	slices.Sort(waiting)
	return slices.Compact(waiting), false
}
