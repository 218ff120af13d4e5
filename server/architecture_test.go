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

// mayImport is the architecture: what each folder, and all below it, may import
// from outside itself. "@" stands for server/internal/, and the longest folder applies.
var mayImport = map[string]string{
	"cmd":       "auth deploy policy server transport",
	"transport": "auth policy",
	"auth":      "", "policy": "", "cli": "", "deploy": "",

	"server":         "cli policy @doctor @fault @tools @vault @vault/journal",
	"@tools":         "@query/base @canvas @canvas/layout @fault @index @markdown @media @moment @schema @vault @vault/store",
	"@vault":         "cli policy @query/base @canvas @fault @index @markdown",
	"@vault/app":     "cli @vault/store",
	"@vault/disk":    "@vault/store",
	"@vault/journal": "@vault/store",
	"@vault/store":   "",
	"@index":         "@query/base @canvas @markdown",
	"@doctor":        "cli @markdown @vault/app @vault/disk @vault/store",
	"@schema":        "@fault",
	"@markdown":      "", "@canvas": "", "@query/base": "", "@moment": "", "@media": "", "@fault": "",

	"@vaulttest": "policy server @tools @vault/app/apptest",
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
		folder := path.Dir(short(name))
		for _, ruled := mayImport[folder]; !ruled; _, ruled = mayImport[folder] {
			if folder = path.Dir(folder); folder == "." {
				t.Fatalf("%s is in no folder of the architecture; give it a rule", name)
			}
		}
		for _, spec := range source.Imports {
			checked++
			imported, _ := strconv.Unquote(spec.Path.Value)
			inside, ours := strings.CutPrefix(imported, module)
			inside = short(inside)
			allowed := inside == folder || strings.HasPrefix(inside, folder+"/") || slices.Contains(strings.Fields(mayImport[folder]), inside)
			if ours && !allowed || mayNotImport(short(name), imported) {
				t.Errorf("%s may not import %s", name, imported)
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}
