package review

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

func editOf(before, after []string) vault.Edit {
	content := func(lines []string) vault.Content {
		data := []byte(strings.Join(lines, "\n") + "\n")
		return vault.Content{Hash: store.Hash(data), Data: data, Known: true}
	}
	return vault.Edit{Op: "edit", Path: "Note.md", Before: content(before), After: content(after)}
}

// net is how many more there are of each line after an edit.
func net(edit vault.Edit) map[string]int {
	counts := tally(split(edit.After.Data).lines)
	for _, line := range split(edit.Before.Data).lines {
		counts[line]--
	}
	return counts
}

// With so few different lines, most edits look like some other.
func TestAMatchAddsAndRemovesNoLineThatWasNotShown(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func(most int) (lines []string) {
		for range random.IntN(most + 1) {
			lines = append(lines, []string{"a", "b", "c", ""}[random.IntN(4)])
		}
		return lines
	}
	splice := func(lines []string) []string {
		at := random.IntN(len(lines) + 1)
		return slices.Concat(lines[:at], some(2), lines[min(len(lines), at+random.IntN(2)):])
	}
	matched := 0
	for range 20000 {
		then := some(6)
		now := splice(then)
		shown, planned := editOf(then, splice(then)), editOf(now, splice(now))
		if !describe(shown).matches(planned) {
			continue
		}
		matched++
		allowed := net(shown)
		for line, gained := range net(planned) {
			if gained < min(0, allowed[line]) || gained > max(0, allowed[line]) {
				t.Fatalf("shown %q -> %q, but %q -> %q matches",
					shown.Before.Data, shown.After.Data, planned.Before.Data, planned.After.Data)
			}
		}
	}
	if matched < 100 {
		t.Errorf("only %d matched", matched)
	}
}

func TestEditsElsewhereBlockNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		// Each part of the note is changed by the held edit, by someone else or by neither.
		var then, shown, now, planned []string
		for part := range 8 {
			old := []string{fmt.Sprint("line ", part), "- [ ] repeated", ""}[:random.IntN(4)]
			fresh := []string{fmt.Sprint("new ", part), "", "- [ ] repeated"}[:random.IntN(4)]
			ours, theirs := old, old
			switch random.IntN(3) {
			case 0:
				ours = fresh
			case 1:
				theirs = fresh
			}
			both := ours
			if slices.Equal(ours, old) {
				both = theirs
			}
			fence := []string{fmt.Sprint("# Part ", part)}
			then, shown = slices.Concat(then, fence, old), slices.Concat(shown, fence, ours)
			now, planned = slices.Concat(now, fence, theirs), slices.Concat(planned, fence, both)
		}
		if !describe(editOf(then, shown)).matches(editOf(now, planned)) {
			t.Fatalf("shown %q -> %q, and %q -> %q does not match", then, shown, now, planned)
		}
	}
}
