package index

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// Resolver finds the file that a link means, as Obsidian does. Where Obsidian
// would go by the order in which it loaded files, it goes by path.
type Resolver struct {
	names   fileNames
	visible func(path string) bool // nil sees all
}

// fileNames holds the files of each folded base name, sorted by folded path.
type fileNames map[string][]namedFile

type namedFile struct {
	folded, path string
	length       int // in characters
}

func (a namedFile) compare(b namedFile) int {
	return cmp.Or(strings.Compare(a.folded, b.folded), strings.Compare(a.path, b.path))
}

func (names fileNames) locate(path string) (file namedFile, name string, at int, found bool) {
	file = namedFile{text.Fold(path), path, utf8.RuneCountInString(path)}
	name = baseName(file.folded)
	at, found = slices.BinarySearchFunc(names[name], file, namedFile.compare)
	return file, name, at, found
}

func (names fileNames) add(path string) {
	if file, name, at, found := names.locate(path); !found {
		names[name] = slices.Insert(names[name], at, file)
	}
}

func (names fileNames) remove(path string) {
	if _, name, at, found := names.locate(path); found {
		if names[name] = slices.Delete(names[name], at, at+1); len(names[name]) == 0 {
			delete(names, name)
		}
	}
}

// NewResolver resolves links among these files.
func NewResolver(paths []string) *Resolver {
	names := make(fileNames, len(paths))
	for _, path := range paths {
		names.add(path)
	}
	return &Resolver{names: names}
}

func (r *Resolver) sees(file namedFile) bool { return r.visible == nil || r.visible(file.path) }

// Named lists the files with this base name, ignoring case, in order.
func (r *Resolver) Named(baseName string) []string {
	var paths []string
	for _, file := range r.names[text.Fold(baseName)] {
		if r.sees(file) {
			paths = append(paths, file.path)
		}
	}
	slices.Sort(paths)
	return paths
}

// Resolve gives the file meant by a link's path part, written in the file from.
func (r *Resolver) Resolve(target, from string) (path string, ok bool) {
	if target == "" {
		return from, true
	}
	path = r.follow(r.candidatesOf(target), foldedFolder(from))
	return path, path != ""
}

func foldedFolder(path string) string {
	return text.Fold(path[:max(0, strings.LastIndexByte(path, '/'))])
}

// candidates is all that can be told of a link without knowing where it is written.
type candidates struct {
	want     string // the folded path, with its extension
	files    []namedFile
	relative bool
	path     string // the answer, unless one of files is under the linking file's folder
	final    bool   // the answer even then
}

func (r *Resolver) candidatesOf(target string) candidates {
	want := text.Fold(target)
	files := r.names[baseName(want)]
	if !strings.Contains(baseName(want), ".") || !slices.ContainsFunc(files, r.sees) {
		want += ".md"
		files = r.names[baseName(want)]
	}
	if strings.HasPrefix(want, "./") || strings.HasPrefix(want, "../") {
		return candidates{want: want, files: files, relative: true}
	}
	return r.candidatesAmong(files, want)
}

func (r *Resolver) candidatesAmong(files []namedFile, want string) candidates {
	want, rooted := strings.CutPrefix(want, "/")
	exact := filesUnder(files, want)
	for len(exact) > 0 && exact[len(exact)-1].folded != want {
		exact = exact[:len(exact)-1]
	}
	if found := r.shortest(exact, ""); found != "" || rooted {
		return candidates{path: found, final: true}
	}
	found := r.shortest(files, want)
	return candidates{want: want, files: files, path: found, final: found == "" || len(files) == 1}
}

// follow returns "" for an unresolved link.
func (r *Resolver) follow(l candidates, folder string) string {
	if l.relative {
		l = r.candidatesAmong(l.files, path.Join("/", folder, l.want)[1:]) // a climb past the root stops there
	}
	if l.final || folder == "" {
		return l.path
	}
	return cmp.Or(r.shortest(filesUnder(l.files, folder), l.want), l.path)
}

// linker resolves many links, looking up each spelling of a target once.
type linker struct {
	resolver     *Resolver
	known        map[string]*candidates
	from, folder string
}

func (r *Resolver) linker() *linker { return &linker{resolver: r, known: map[string]*candidates{}} }

func (k *linker) resolve(target, from string) string {
	if target == "" {
		return from
	}
	l := k.known[target]
	if l == nil {
		l = new(k.resolver.candidatesOf(target))
		k.known[target] = l
	}
	if !l.final && from != k.from {
		k.from, k.folder = from, foldedFolder(from)
	}
	return k.resolver.follow(*l, k.folder)
}

func filesUnder(files []namedFile, prefix string) []namedFile {
	return withPrefix(files, prefix, func(f namedFile) string { return f.folded })
}

// withPrefix narrows items, which are sorted by key, to those whose key has a prefix.
func withPrefix[T any](items []T, prefix string, key func(T) string) []T {
	compare := func(item T, bound string) int { return strings.Compare(key(item), bound) }
	first, _ := slices.BinarySearchFunc(items, prefix, compare)
	end, _ := slices.BinarySearchFunc(items, prefix+"\xff", compare)
	return items[first:end]
}

// shortest picks among the files whose path has a suffix. As in Obsidian, neither
// that nor the linking file's folder need stop where a folder's name does.
func (r *Resolver) shortest(files []namedFile, suffix string) string {
	var best namedFile
	for _, file := range files {
		better := best.path == "" || file.length < best.length || file.length == best.length && file.path < best.path
		if better && strings.HasSuffix(file.folded, suffix) && r.sees(file) {
			best = file
		}
	}
	return best.path
}

func baseName(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

// linkKey is shared by a file's name and every link that could mean it.
func linkKey(name string) string {
	key := text.Fold(baseName(name))
	for strings.HasSuffix(key, ".md") {
		key = key[:len(key)-len(".md")]
	}
	return key
}
