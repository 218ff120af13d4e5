package fault

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// longestName bounds the work that a caller's misspelling can cause.
const longestName = 200

// DidYouMean returns `; did you mean "x"?` if one of the choices is a near miss for name, and else otherwise.
func DidYouMean(name string, choices []string, otherwise string) string {
	name = strings.ToLower(name[:min(len(name), longestName)])
	length := utf8.RuneCountInString(name)
	tolerance := min(max(2, length/4), 4, length/2)
	best, bestDistance := "", tolerance+1
	for _, choice := range choices {
		lower := strings.ToLower(choice)
		distance := levenshtein.ComputeDistance(name, lower)
		if min(len(name), len(lower)) > 3 && (strings.Contains(lower, name) || strings.Contains(name, lower)) {
			distance = min(distance, tolerance) // "file_path" means "path"
		}
		if distance < bestDistance {
			best, bestDistance = choice, distance
		}
	}
	if best == "" {
		return otherwise
	}
	return fmt.Sprintf("; did you mean %q?", best)
}
