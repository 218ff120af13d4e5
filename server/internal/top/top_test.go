package top_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/top"
)

func TestTheFirstFewAreThoseOfAWholeSort(t *testing.T) {
	items := rand.New(rand.NewPCG(1, 2)).Perm(200)
	sorted := slices.Sorted(slices.Values(items))
	for _, count := range []int{0, 1, 7, 99, 100, 200, 201, math.MaxInt} {
		first := top.New(count, cmp.Compare[int])
		for _, item := range items {
			first.Offer(item)
		}
		if got, want := first.Sorted(), sorted[:min(count, len(sorted))]; !slices.Equal(got, want) {
			t.Errorf("the first %d: got %v", count, got)
		}
	}
}
