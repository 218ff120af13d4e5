package base_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/base"
)

// Each @ is the property as a bare name, and each .@ as a member.
const namesAProperty = `filters: '@ > 1 && note.@ && this.@ && note["%"] && file.hasProperty("%") && file.size && formula.age && x.age && "age"'
formulas:
  age: if(@, 1)
properties:
  note.%: {displayName: age}
views:
  - name: age
    order: [file.name, %, formula.age]
    sort:
      - property: note.%
    groupBy: {property: %}
    summaries:
      %: Sum
    image: note.%
`

func renameProperty(source, from, to string) string {
	for _, ref := range slices.Backward(base.References(source)) {
		if ref.Kind == query.RefProperty && ref.Value == from && ref.Write != nil {
			if written, ok := ref.Write(to); ok {
				source = source[:ref.Start] + written + source[ref.End:]
			}
		}
	}
	return source
}

func TestAPropertyIsFoundWhereverABaseNamesIt(t *testing.T) {
	source := strings.NewReplacer("@", "age", "%", "age").Replace(namesAProperty)
	for to, spelling := range map[string]*strings.Replacer{
		"years":    strings.NewReplacer("@", "years", "%", "years"),
		"how many": strings.NewReplacer(".@", `["how many"]`, "@", `note["how many"]`, "%", "how many"),
	} {
		if got, want := renameProperty(source, "age", to), spelling.Replace(namesAProperty); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func FuzzReferences(f *testing.F) {
	f.Add(namesAProperty)
	f.Add("filters: >\n  file.inFolder(\"a\\u00e9\") && \"[[b#c|d]]\" == file.path.lower() && /x/.matches(tags)")
	f.Fuzz(func(t *testing.T, source string) {
		for _, ref := range base.References(source) {
			if ref.Start < 0 || ref.End < ref.Start || ref.End > len(source) {
				t.Errorf("%+v lies outside %q", ref, source)
			}
		}
	})
}
