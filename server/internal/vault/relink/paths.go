package relink

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// Folder is a folder's path before and after a move.
type Folder struct{ From, To string }

// Rename returns the move as queries see it. paths are the vault's files after
// it, and followed those whose references Follow may send elsewhere.
func (m *Move) Rename(paths, followed []string) Rename {
	r := &pathRename{Move: m, paths: paths, movedFrom: map[string]string{}, now: map[string]string{}, answers: map[question]answer{}}
	for from, to := range m.Moved {
		r.movedFrom[to], r.now[text.Fold(from)] = from, to
	}
	for from, to := range m.Merged {
		r.now[text.Fold(from)] = to
	}
	if m.Folder.From != "" {
		r.subjects = []renamed{{m.Folder.From, m.Folder.To}}
	} else {
		for _, from := range slices.Sorted(maps.Keys(m.Moved)) {
			r.subjects = append(r.subjects, renamed{from, m.Moved[from]})
		}
	}
	for _, from := range slices.Sorted(maps.Keys(m.Merged)) {
		r.subjects = append(r.subjects, renamed{from, m.Merged[from]})
	}
	for _, subject := range r.subjects {
		word, folder := stem(path.Base(subject.before)), text.FolderOf(subject.before)
		if path.Base(subject.before) == path.Base(subject.after) && folder != "" { // its bare name still finds it
			word = path.Base(folder) + "/" + word
		}
		r.words = append(r.words, word)
	}
	for _, file := range followed {
		r.words = append(r.words, stem(path.Base(file)))
	}
	return r
}

type pathRename struct {
	*Move
	paths     []string
	movedFrom map[string]string
	now       map[string]string // by folded old path
	subjects  []renamed         // the folder that moves, or else each file
	words     []string          // by which unparsed text may name them
	answers   map[question]answer
}

// A vault made from a template asks the same question in thousands of notes.
type (
	question struct {
		kind  query.RefKind
		match query.RefMatch
		value string
	}
	answer struct {
		value string
		ok    bool
	}
)

func (r *pathRename) In(file string) format.Follower {
	return func(ref query.Reference) (string, bool) {
		if ref.Kind == query.RefLink {
			return r.link(holder{r.Move, cmp.Or(r.movedFrom[file], file), file}, ref.Value)
		}
		asked := question{ref.Kind, ref.Match, ref.Value}
		given, known := r.answers[asked]
		if !known {
			given.value, given.ok = r.follow(ref)
			r.answers[asked] = given
		}
		return given.value, given.ok
	}
}

func (r *pathRename) link(in holder, written string) (string, bool) {
	link := text.SplitLink(written)
	to, err := in.retarget(format.Reference{Target: link.Target, Subpath: link.Subpath})
	if err != nil || to.Target == link.Target && to.Subpath == link.Subpath {
		return written, err == nil
	}
	return to.Target + to.Subpath, !strings.ContainsAny(to.Target, "#^|[]")
}

func (r *pathRename) follow(ref query.Reference) (string, bool) {
	switch {
	case ref.Kind == query.RefUnparsed:
		return ref.Value, !slices.ContainsFunc(r.words, func(word string) bool { return holdsWord(ref.Value, word) })
	case ref.Kind == query.RefTag || ref.Kind == query.RefProperty:
		return ref.Value, true
	case ref.Match != query.MatchWhole:
		return r.part(ref)
	case ref.Kind == query.RefName:
		return r.name(ref.Value)
	}
	bare := strings.Trim(ref.Value, "/")
	after, moved := "", false
	if ref.Kind != query.RefPath {
		after, moved = rebase(bare, r.Folder.From, r.Folder.To)
	}
	if !moved && ref.Kind != query.RefFolder {
		after, moved = r.now[text.Fold(bare)]
	}
	isFolder := func(file string) bool { return text.InFolder(file, bare) }
	if note, named := r.now[text.Fold(bare+format.Note)]; !moved && named && ref.Kind == query.RefSource && !slices.ContainsFunc(r.paths, isFolder) {
		after, moved = strings.TrimSuffix(note, format.Note), true
	}
	if !moved {
		return ref.Value, true
	}
	return strings.Replace(ref.Value, bare, after, 1), true
}

// name follows a file's name, unless another file shares the old or the new one.
func (r *pathRename) name(value string) (string, bool) {
	for _, form := range []func(string) string{path.Base, func(file string) string { return stem(path.Base(file)) }} {
		for _, subject := range r.subjects {
			before, after := form(subject.before), form(subject.after)
			if r.Folder.From != "" || before == after || text.Fold(before) != text.Fold(value) {
				continue
			}
			return after, !slices.ContainsFunc(r.paths, func(other string) bool {
				return other != subject.after && (form(other) == before || form(other) == after)
			})
		}
	}
	return value, true
}

// part follows a value that is looked for within paths, folders or names.
func (r *pathRename) part(ref query.Reference) (string, bool) {
	form := text.Fold
	switch ref.Kind {
	case query.RefFolder:
		form = func(file string) string { return text.Fold(text.FolderOf(file)) + "/" }
	case query.RefRoot:
		form = func(file string) string {
			root, _, _ := strings.Cut(text.FolderOf(file), "/")
			return text.Fold(root) + "/"
		}
	case query.RefName:
		form = func(file string) string { return text.Fold(path.Base(file)) }
	}
	var swaps []renamed
	for _, subject := range r.subjects {
		// What moves out of a folder is meant to drop out of the queries on that folder.
		left := text.Fold(text.FolderOf(subject.before)) + "/"
		if ref.Kind == query.RefName || !strings.Contains(left, text.Fold(ref.Value)) {
			from, to := stem(subject.before), stem(subject.after)
			swaps = append(swaps, renamed{from, to}, renamed{path.Base(from), path.Base(to)})
		}
	}
	if len(swaps) == 0 {
		return ref.Value, true
	}
	names := make([]renamed, len(r.paths))
	for i, file := range r.paths {
		names[i] = renamed{form(cmp.Or(r.movedFrom[file], file)), form(file)}
	}
	// A merged note is meant to drop out of a query that finds others too.
	if !slices.ContainsFunc(names, func(name renamed) bool { return strings.Contains(name.after, text.Fold(ref.Value)) }) {
		for from, to := range r.Merged {
			names = append(names, renamed{form(from), form(to)})
		}
	}
	return followPart(ref, names, swaps...)
}

func stem(file string) string {
	if format.Known(file) {
		return strings.TrimSuffix(file, path.Ext(file))
	}
	return file
}
