package index

import (
	"regexp"
	"slices"
	"strings"
)

// exclusion remembers which notes a vault's "Excluded files" setting covers.
type exclusion struct {
	filters  []string
	prefixes []string
	patterns []*regexp.Regexp
	notes    noteSet
	judged   int
}

// A filter is the start of a path, or a regular expression between slashes.
// Both ignore case. One that does not compile excludes nothing.
func newExclusion(filters []string) exclusion {
	e := exclusion{filters: slices.Clone(filters)}
	for _, filter := range filters {
		filter = strings.TrimSpace(filter)
		if len(filter) > 2 && filter[0] == '/' && filter[len(filter)-1] == '/' {
			if pattern, err := regexp.Compile("(?i)" + filter[1:len(filter)-1]); err == nil {
				e.patterns = append(e.patterns, pattern)
			}
		} else if filter != "" {
			e.prefixes = append(e.prefixes, foldName(filter))
		}
	}
	return e
}

func (e *exclusion) covers(path string) bool {
	folded := foldName(path)
	return slices.ContainsFunc(e.prefixes, func(prefix string) bool { return strings.HasPrefix(folded, prefix) }) ||
		slices.ContainsFunc(e.patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(path) })
}

func (v *View) dropExcluded(set noteSet, filters []string) {
	if len(filters) == 0 {
		return
	}
	v.scope.mu.Lock()
	defer v.scope.mu.Unlock()
	e := &v.scope.excluded
	if !slices.Equal(e.filters, filters) {
		*e = newExclusion(filters)
	}
	e.notes = e.notes.grown(len(v.ix.notes))
	for ; e.judged < len(v.ix.notes); e.judged++ {
		if n := v.ix.notes[e.judged]; n != nil && e.covers(n.Path) {
			e.notes.add(noteID(e.judged))
		}
	}
	set.drop(e.notes)
}
