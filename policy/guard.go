package policy

import (
	"fmt"
	"slices"
	"strings"
)

// Guard applies path rules. Paths are relative to the vault, clean and
// slash-separated. A Guard never changes, so it is safe for concurrent use.
//
// Its verdict depends on the name alone, never on what the vault holds, so a
// refusal tells the caller nothing about a hidden file.
type Guard struct {
	allow    [][]pattern // a path must match one pattern of every list
	deny     []pattern
	readOnly []pattern
	blocked  []string
	private  []string
}

// NewGuard compiles rules. Its error names the key of a rule that is not valid.
func NewGuard(rules Paths) (*Guard, error) { return new(Guard).Narrow(rules) }

// Narrow returns a guard that holds a path to both g's rules and these.
func (g *Guard) Narrow(rules Paths) (*Guard, error) {
	allow, err := compilePatterns("paths.allow", rules.Allow)
	if err != nil {
		return nil, err
	}
	deny, err := compilePatterns("paths.deny", rules.Deny)
	if err != nil {
		return nil, err
	}
	readOnly, err := compilePatterns("paths.readOnly", rules.ReadOnly)
	if err != nil {
		return nil, err
	}
	narrowed := Guard{
		allow:    slices.Clone(g.allow),
		deny:     slices.Concat(g.deny, deny),
		readOnly: slices.Concat(g.readOnly, readOnly),
		blocked:  slices.Clone(g.blocked),
		private:  g.private,
	}
	if rules.Allow != nil {
		narrowed.allow = append(narrowed.allow, allow)
	}
	for _, name := range rules.Blocked {
		folded := fold(strings.Trim(name, "/ "))
		if folded == "" || strings.ContainsAny(folded, `/\*`) {
			return nil, fmt.Errorf("paths.blocked: %q is not one file or folder name; put paths and globs in paths.deny", name)
		}
		narrowed.blocked = append(narrowed.blocked, folded)
	}
	return &narrowed, nil
}

// Hiding returns a guard that also hides the server's own files: each of these
// paths, all below it, and its dotted siblings such as "audit.jsonl.1".
func (g *Guard) Hiding(paths ...string) *Guard {
	hiding := *g
	hiding.private = slices.Clone(g.private)
	for _, path := range paths {
		hiding.private = append(hiding.private, fold(path))
	}
	return &hiding
}

// Visible reports whether the file at path exists for the caller.
func (g *Guard) Visible(path string) bool {
	folded := fold(path)
	if g.hides(folded) {
		return false
	}
	for _, allow := range g.allow {
		if !anyCovers(allow, folded) {
			return false
		}
	}
	return true
}

// Reachable reports whether a visible file could lie in folder.
func (g *Guard) Reachable(folder string) bool {
	if folder == "" {
		return true
	}
	folded := fold(folder)
	if g.hides(folded) {
		return false
	}
	for _, allow := range g.allow {
		if !anyCovers(allow, folded) && !anyBelow(allow, folded) {
			return false
		}
	}
	return true
}

// Writable reports whether the caller may create, change or remove path.
func (g *Guard) Writable(path string) bool {
	return g.Visible(path) && !anyCovers(g.readOnly, fold(path))
}

// Owns reports whether no rule could hide or protect anything in folder.
func (g *Guard) Owns(folder string) bool {
	folded := fold(folder)
	return g.Writable(folder) && !g.blocksOwnNames() && !anyBelow(g.deny, folded) && !anyBelow(g.readOnly, folded) &&
		!slices.ContainsFunc(g.private, func(path string) bool { return within(path, folded) })
}

// Restricted reports whether there are rules beyond those of the default settings.
func (g *Guard) Restricted() bool {
	return len(g.allow)+len(g.deny)+len(g.readOnly) > 0 || g.blocksOwnNames()
}

func (g *Guard) blocksOwnNames() bool {
	return slices.ContainsFunc(g.blocked, func(name string) bool { return name != "trash" })
}

func (g *Guard) hides(folded string) bool {
	for segment := range strings.SplitSeq(folded, "/") {
		if strings.HasPrefix(segment, ".") || slices.Contains(g.blocked, segment) {
			return true
		}
	}
	for _, path := range g.private {
		if rest, ok := strings.CutPrefix(folded, path); ok && (rest == "" || rest[0] == '/' || rest[0] == '.' && !strings.HasSuffix(rest, ".md")) {
			return true
		}
	}
	return anyCovers(g.deny, folded)
}
