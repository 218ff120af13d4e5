package server_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/obsidianclimcp/obsidian-cli-mcp/"

// outside says what each folder outside server/internal, and all below it, may
// import from outside itself. "@" stands for server/internal/.
var outside = map[string]string{
	"cmd":       "auth deploy policy server transport",
	"transport": "auth policy",
	"auth":      "", "policy": "", "cli": "", "deploy": "",
	"server": "cli policy",
}

// layers is the shape of server/internal, from the top. A package may import
// those of its own layer and the layers below. The longest folder applies.
var layers = []string{
	"@vaulttest @casefold",
	"@tools @doctor",
	"@render",
	"@review",
	"@evaluate",
	"@vault",
	"@vault/derived @vault/history @vault/live @vault/recovery",
	"@vault/lookup",
	"@vault/catalog",
	"@vault/relink",
	"@vault/settings",
	"@vault/route",
	"@vault/steps @vault/git",
	"@vault/app @vault/disk @vault/journal @vault/lock",
	"@vault/store @vault/budget @vault/naming @vault/progress",
	"@index/search",
	"@index",
	"@index/postings",
	"@format",
	"@query/base @query/dataview @query/tasks",
	"@query",
	"@markdown @canvas @moment @media @pdf @embeddings @language @periodic @scripts @template @schema",
	"@text @diff @jsregexp @top @parallel @fault",
}

// importers narrows who may import a package, where the layers alone would allow more.
var importers = map[string]string{
	// Nothing above the routes knows which store it has. doctor examines both.
	"@vault/app":  "@vault/app @vault/route @doctor @vaulttest",
	"@vault/disk": "@vault/disk @vault/route @doctor",
	"cli":         "cli server @vault @vault/route @vault/app @doctor",
	"policy":      "policy cmd transport server @vault @vault/catalog @vault/history @vault/lookup @vaulttest",
	"server":      "server cmd @vaulttest",
}

// folderOf returns the folder of the architecture that holds a package, and its layer; -1 is outside.
func folderOf(pkg string) (folder string, layer int, found bool) {
	for folder = pkg; folder != "."; folder = path.Dir(folder) {
		layer = slices.IndexFunc(layers, func(row string) bool { return lists(row, folder) })
		if _, ruled := outside[folder]; ruled || layer >= 0 {
			return folder, layer, true
		}
	}
	return "", 0, false
}

func lists(names, name string) bool { return slices.Contains(strings.Fields(names), name) }

// mayImport judges an import of one of our packages by another.
func mayImport(pkg, imported string) bool {
	from, fromLayer, _ := folderOf(pkg)
	to, toLayer, found := folderOf(imported)
	if only, narrowed := importers[to]; !found || narrowed && !lists(only, from) {
		return false
	}
	switch {
	case from == to:
		return true
	case fromLayer < 0:
		return lists(outside[from], to) || from == "server" && toLayer >= 0
	case toLayer < 0:
		return importers[to] != ""
	}
	return toLayer >= fromLayer
}

// mayNotImport keeps tools off the disk, so that none can forget a policy check,
// and keeps the protocol out of everything beneath the pipeline.
func mayNotImport(file, imported string) bool {
	if imported == "os" || imported == "os/exec" {
		return strings.HasPrefix(file, "@tools/") && file != "@tools/import_source.go"
	}
	return strings.Contains(imported, "mcp-go") && (strings.HasPrefix(file, "@") || strings.HasPrefix(file, "cli/"))
}

func TestPackagesImportOnlyWhatTheArchitectureAllows(t *testing.T) {
	t.Parallel()
	short := func(name string) string { return strings.Replace(name, "server/internal/", "@", 1) }
	checked := 0
	err := fs.WalkDir(os.DirFS(".."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (name != "." && strings.HasPrefix(entry.Name(), ".") || entry.Name() == "testdata") {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source, err := parser.ParseFile(token.NewFileSet(), "../"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		pkg := path.Dir(short(name))
		if _, _, found := folderOf(pkg); !found {
			t.Fatalf("%s is in no folder of the architecture; give it a layer", name)
		}
		for _, spec := range source.Imports {
			checked++
			imported, _ := strconv.Unquote(spec.Path.Value)
			inside, ours := strings.CutPrefix(imported, module)
			if ours && !mayImport(pkg, short(inside)) || mayNotImport(short(name), imported) {
				t.Errorf("%s may not import %s", name, imported)
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}
