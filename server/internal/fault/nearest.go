package fault

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestName bounds the work that a caller's misspelling can cause.
const longestName = 200

// Nearest returns the choice that is spelt most like name, or "" if there is none.
func Nearest(name string, choices []string) string {
	name = strings.ToLower(name[:min(len(name), longestName)])
	best, bestDistance := "", 0
	for _, choice := range choices {
		lower := strings.ToLower(choice)
		distance := levenshtein.ComputeDistance(name, lower)
		if len(name) > 2 && (strings.Contains(lower, name) || strings.Contains(name, lower)) {
			distance = min(distance, 2) // "file_path" means "path"
		}
		if best == "" || distance < bestDistance {
			best, bestDistance = choice, distance
		}
	}
	return best
}
