package markdown

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// randomNote has few names for its headings, ids and labels, so that two notes
// share them. Every line that can be referred to holds a word of its own.
func randomNote(random *rand.Rand, owner string) string {
	var note strings.Builder
	pick := func(names ...string) string { return names[random.IntN(len(names))] }
	ids, used := map[string]bool{}, map[string]bool{}
	for i := range 2 + random.IntN(8) {
		word := fmt.Sprintf("%s%d", owner, i)
		switch label := pick("^1", "^n", "w"); random.IntN(5) {
		case 0, 1:
			fmt.Fprintf(&note, "%s %s\n%s\n", pick("#", "##", "###"), pick("A", "B", "C", word), word)
		case 2:
			if id := pick("k", "j", "k-2"); !ids[id] {
				ids[id] = true
				fmt.Fprintf(&note, "%s%s ^%s\n", pick("", "- "), word, id)
			}
		case 3:
			used[label] = true
			fmt.Fprintf(&note, "%s wants:%s%s [%s]\n", word, owner, label, label)
		default:
			fmt.Fprintf(&note, "```\n%s [%s] ^k\n```\n", word, label)
		}
		note.WriteString("\n")
	}
	for _, label := range slices.Sorted(maps.Keys(used)) {
		fmt.Fprintf(&note, "[%s]: is:%s%s\n\n", label, owner, label)
	}
	return strings.ReplaceAll(strings.TrimSpace(note.String())+pick("", "\n"), "\n", pick("\n", "\r\n"))
}

var (
	ownWord    = regexp.MustCompile(`\b[xy]\d+\b`)
	wantsLabel = regexp.MustCompile(`wants:(\S+) (?:\[w\])?(\[[^\]]+\])`)
)

// wordAt names the place that a subpath reaches by the word that stands there.
func wordAt(text, subpath string) string {
	anchors := Scan(text).Anchors()
	i := anchors.find(subpath)
	if i < 0 {
		return "nowhere"
	}
	return ownWord.FindString(text[lineStart(text, anchors.list[i].start):])
}

func TestAMovedPassageKeepsEveryAnchorAndDefinition(t *testing.T) {
	t.Parallel()
	random, moves := rand.New(rand.NewPCG(1, 2)), 0
	for range 800 {
		source, other := randomNote(random, "x"), randomNote(random, "y")
		starts := []int{LineCount(source) + 1}
		for line := LineCount(source); line > 0; line-- {
			if line == 1 || strings.TrimSpace(LineSpan(source, line-1, line-1).In(source)) == "" {
				starts = append(starts, line)
			}
		}
		a, b := starts[random.IntN(len(starts))], starts[random.IntN(len(starts))]
		rest, passage, err := Cut(source, min(a, b), max(a, b)-1, []string{"", "left"}[random.IntN(2)])
		if err != nil {
			continue
		}
		pasted, err := passage.Paste(other, AtEnd)
		if err != nil {
			t.Fatalf("pasting %q into %q: %v", passage.Text, other, err)
		}
		moves++
		scene := fmt.Sprintf("\nsource %q\nother  %q\nrest   %q\npasted %q", source, other, rest, pasted.Text)
		words := func(text string) []string {
			return slices.Compact(slices.Sorted(slices.Values(ownWord.FindAllString(text, -1))))
		}
		if !slices.Equal(words(source+" "+other), words(rest+" "+pasted.Text)) {
			t.Fatalf("text is lost:%s", scene)
		}
		for _, subpath := range []string{"#A", "#B", "#C", "#A#B", "#B#C", "#^k", "#^j", "#^k-2"} {
			followed, moved, err := pasted.Follow(subpath, rest)
			now := map[bool]string{false: rest, true: pasted.Text}[moved]
			if want := wordAt(source, subpath); err == nil && want != "nowhere" && wordAt(now, followed) != want {
				t.Fatalf("%s became %s, which is not at %s:%s", subpath, followed, want, scene)
			}
			if want := wordAt(other, subpath); want != "nowhere" && wordAt(pasted.Text, subpath) != want {
				t.Fatalf("%s of the other note is no longer at %s:%s", subpath, want, scene)
			}
		}
		for _, text := range []string{rest, pasted.Text} {
			definitions := Scan(text).allDefinitions()
			for _, use := range wantsLabel.FindAllStringSubmatch(text, -1) {
				i := slices.IndexFunc(definitions, func(d definitionAt) bool { return d.label == use[2] })
				if i < 0 || strings.TrimSpace(definitions[i].lines.In(text)) != use[2]+": is:"+use[1] {
					t.Fatalf("%s has lost its definition:%s", use[0], scene)
				}
			}
		}
	}
	if moves < 400 {
		t.Errorf("only %d passages could be cut", moves)
	}
}
