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
	// named gives the files with a folded base name, sorted by folded path.
	named func(name string) []namedFile
}

type namedFile struct {
	folded, path string
	length       int // in characters
}

func (a namedFile) compare(b namedFile) int {
	return cmp.Or(strings.Compare(a.folded, b.folded), strings.Compare(a.path, b.path))
}

func newNamedFile(path string) namedFile {
	return namedFile{text.Fold(path), path, utf8.RuneCountInString(path)}
}

// NewResolver resolves links among these files.
func NewResolver(paths []string) *Resolver {
	names := make(map[string][]namedFile, len(paths))
	for _, path := range paths {
		file := newNamedFile(path)
		name := baseName(file.folded)
		if at, found := slices.BinarySearchFunc(names[name], file, namedFile.compare); !found {
			names[name] = slices.Insert(names[name], at, file)
		}
	}
	return &Resolver{named: func(name string) []namedFile { return names[name] }}
}

// Named lists the files with this base name, ignoring case, in order.
func (r *Resolver) Named(baseName string) []string {
	var paths []string
	for _, file := range r.named(text.Fold(baseName)) {
		paths = append(paths, file.path)
	}
	slices.Sort(paths)
	return paths
}

// Resolve gives the file meant by a link's path part, written in the file from.
func (r *Resolver) Resolve(target, from string) (path string, ok bool) {
	if target == "" {
		return from, true
	}
	path = r.candidatesOf(target).follow(foldedFolder(from))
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
	var files []namedFile
	if strings.Contains(baseName(want), ".") {
		files = r.named(baseName(want))
	}
	if len(files) == 0 {
		want += ".md"
		files = r.named(baseName(want))
	}
	if strings.HasPrefix(want, "./") || strings.HasPrefix(want, "../") {
		return candidates{want: want, files: files, relative: true}
	}
	return candidatesAmong(files, want)
}

func candidatesAmong(files []namedFile, want string) candidates {
	want, rooted := strings.CutPrefix(want, "/")
	exact := filesUnder(files, want)
	for len(exact) > 0 && exact[len(exact)-1].folded != want {
		exact = exact[:len(exact)-1]
	}
	if found := shortest(exact, ""); found != "" || rooted {
		return candidates{path: found, final: true}
	}
	found := shortest(files, want)
	return candidates{want: want, files: files, path: found, final: found == "" || len(files) == 1}
}

// follow returns "" for an unresolved link.
func (l candidates) follow(folder string) string {
	if l.relative {
		l = candidatesAmong(l.files, path.Join("/", folder, l.want)[1:]) // a climb past the root stops there
	}
	if l.final || folder == "" {
		return l.path
	}
	return cmp.Or(shortest(filesUnder(l.files, folder), l.want), l.path)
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
	return l.follow(k.folder)
}

func filesUnder(files []namedFile, prefix string) []namedFile {
	compare := func(file namedFile, bound string) int { return strings.Compare(file.folded, bound) }
	first, _ := slices.BinarySearchFunc(files, prefix, compare)
	end, _ := slices.BinarySearchFunc(files, prefix+"\xff", compare)
	return files[first:end]
}

// shortest picks among the files whose path has a suffix. As in Obsidian, neither
// that nor the linking file's folder need stop where a folder's name does.
func shortest(files []namedFile, suffix string) string {
	var best namedFile
	for _, file := range files {
		better := best.path == "" || file.length < best.length || file.length == best.length && file.path < best.path
		if better && strings.HasSuffix(file.folded, suffix) {
			best = file
		}
	}
	return best.path
}

func baseName(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

// linkKey is shared by a file's name and every link that could mean it.
func linkKey(name string) string { return withoutMarkdownExtensions(text.Fold(baseName(name))) }

func withoutMarkdownExtensions(key string) string {
	for strings.HasSuffix(key, ".md") {
		key = key[:len(key)-len(".md")]
	}
	return key
}
