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

func (baseFile) Retarget(source string, targets Targets) (string, error) {
	var splices []markdown.Splice
	refs := base.Links(source)
	wanted := make([]string, len(refs))
	for i, ref := range refs {
		target, err := targets.Link(ref.Target, false)
		if wanted[i] = target; err != nil {
			return "", err
		}
		if target == ref.Target {
			continue
		}
		written, err := base.Retarget(source, ref, target)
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
	return rewritten, nil
}

func (baseFile) EditMarkdown(source string, _ func(string) (string, error)) (string, error) {
	return source, nil
}

func (baseFile) ReplaceSubpaths(source string, matches func(string) bool, replace func(string) (string, error)) (string, error) {
	return base.ReplaceSubpaths(source, matches, replace)
}
