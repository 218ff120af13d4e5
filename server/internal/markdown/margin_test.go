package markdown

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestCuttingNestedLinesLosesNoWordOrTask(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range 5000 {
		note, words := "", []string{}
		count, ending := 1+random.IntN(7), pick("\n", "\n", "\r\n")
		for i := range count {
			word := "w" + strconv.Itoa(i)
			line := pick("", "", "", "> ", ">", "- ", "  ", "\t", "    ", "1. ", "> - ", "\t- ", "> > ", "- [ ] ", "- [ ] ") +
				pick(word, word, word, "", "# "+word, "```", "---", "|-|", word+" ^k", "^z", "%%", "$$", word+"[^1]", "[^1]: "+word, "<div>")
			if note += line + ending; strings.Contains(line, word) {
				words = append(words, word)
			}
		}
		first := 1 + random.IntN(count)
		last := first + random.IntN(count-first+1)
		rest, passage, err := Cut(note, first, last, pick("", "[[N]]"))
		if err != nil {
			continue
		}
		pasted, err := passage.Paste("", AtEnd)
		if err != nil {
			continue
		}
		kept := len(Scan(rest).Tasks)+len(Scan(pasted.Text).Tasks) >= len(Scan(note).Tasks)
		for _, word := range words {
			kept = kept && strings.Contains(rest+pasted.Text, word)
		}
		if !kept {
			t.Fatalf("lines %d to %d of %q became %q and %q", first, last, note, rest, pasted.Text)
		}
	}
}
