package format

import (
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/base"
)

// baseFile is a base. It has nothing to search, but its expressions name files.
type baseFile struct{}

func (baseFile) Read(source string) (content Content, _ error) {
	for _, ref := range base.Links(source) {
		content.Mentions = append(content.Mentions, ref.Target)
	}
	return content, nil
}

// Retarget adds no subpath to a link that has none, since a base compares links by their files.
func (baseFile) Retarget(source string, retarget Retarget) (string, error) {
	var splices []markdown.Splice
	refs := base.Links(source)
	wanted, subpaths := make([]string, len(refs)), map[Reference]string{}
	for i, ref := range refs {
		to, err := retarget(Reference{Target: ref.Target, Subpath: ref.Subpath})
		if wanted[i] = to.Target; err != nil {
			return "", err
		}
		if to.Subpath != ref.Subpath {
			subpaths[Reference{Target: to.Target, Subpath: ref.Subpath}] = to.Subpath
		}
		if to.Target == ref.Target {
			continue
		}
		written, err := base.Retarget(source, ref, to.Target)
		if err != nil {
			return "", err
		}
		splices = append(splices, splice(ref.Start, ref.End, written))
	}
	rewritten := markdown.Apply(source, splices...)
	reads := func(ref base.LinkRef, target string) bool { return ref.Target == target }
	if !slices.EqualFunc(base.Links(rewritten), wanted, reads) {
		return "", errUnwritable
	}
	if len(subpaths) == 0 {
		return rewritten, nil
	}
	var asked Reference
	matches := func(target string) bool { asked.Target = target; return true }
	return base.ReplaceSubpaths(rewritten, matches, func(subpath string) (string, error) {
		asked.Subpath = subpath
		if changed, ok := subpaths[asked]; ok {
			return changed, nil
		}
		return subpath, nil
	})
}

func (baseFile) EditMarkdown(source string, _ func(string) (string, error)) (string, error) {
	return source, nil
}
