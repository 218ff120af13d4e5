package base

import (
	"fmt"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

const maxWarnings = 10

// A subject is a filter, a column or a summary.
type subject struct{ role, name string }

// problems gathers the mismatches of a query, so that none is passed over in silence.
type problems struct {
	failed    []*failure // in the order met
	bySubject map[subject]*failure
	worked    map[subject]bool
}

type failure struct {
	subject
	first string // the first file, and what went wrong there
	paths map[string]bool
}

// record notes how a subject fared on one file. An empty problem is success.
func (p *problems) record(s subject, path string, problem mismatch) {
	if p.worked == nil {
		p.bySubject, p.worked = map[subject]*failure{}, map[subject]bool{}
	}
	if problem == "" {
		p.worked[s] = true
		return
	}
	if p.bySubject[s] == nil {
		p.bySubject[s] = &failure{s, fmt.Sprintf("%s: %s", query.Quote(path), problem), map[string]bool{}}
		p.failed = append(p.failed, p.bySubject[s])
	}
	p.bySubject[s].paths[path] = true
}

// hopelessFilter blames the base, rather than the notes, for a test that never once worked.
func (p *problems) hopelessFilter() error {
	for _, f := range p.failed {
		if f.role == "filter" && !p.worked[f.subject] {
			return fmt.Errorf("the filter %s works on no file that it is tried on, such as %s", query.Quote(f.name), f.first)
		}
	}
	return nil
}

func (p *problems) warnings() []string {
	var warnings []string
	for i, f := range p.failed {
		if i == maxWarnings {
			return append(warnings, fmt.Sprintf("%d more filters or columns failed", len(p.failed)-i))
		}
		effect := "is null there"
		if f.role == "filter" {
			effect = "does not match there"
		}
		warnings = append(warnings, fmt.Sprintf("the %s %s fails on %d of the files and %s; first %s", f.role, query.Quote(f.name), len(f.paths), effect, f.first))
	}
	return warnings
}
