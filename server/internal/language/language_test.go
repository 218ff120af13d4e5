package language_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/language"
)

func TestFormsOfAWordFindEachOther(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ language, forms, others string }{
		{"English", "replace replacing replaced replacement", "replay"},
		{"English", "hope hoping hopes", "hop hopping"},
		{"English", "study studies studied", "student studio"},
		{"English", "tag tags tagged tagging", "tagine tag2"},
		{"German", "haus hauser hauses", "haushalt"},
		{"French", "developper developpee developpees developpement", "develop"},
		{"Spanish", "habitacion habitaciones habitar", "habil"},
		{"Portuguese", "informacao informacoes", "infarto"},
		{"", "красныи красная краснои красными", "краска"},
		{"", "книга книги книгои", "книжник"},
		{"", "مكتبة المكتبة بالمكتبة", "كتاب"},
		{"", "βιβλιο βιβλια", "βιολι"},
		{"unknown", "projekt projektu projektem", "prosty"},
	} {
		named := language.Unknown
		if i := slices.IndexFunc(language.Latin, func(l *language.Language) bool { return l.Name == c.language }); i >= 0 {
			named = language.Latin[i]
		}
		for word := range strings.FieldsSeq(c.forms) {
			forms := cmp.Or(language.OfScript(word), named).Forms(word)
			for form := range strings.FieldsSeq(c.forms) {
				if !forms.Has(form) || !strings.Contains(form, forms.Root) {
					t.Errorf("%s (root %s) does not find %s", word, forms.Root, form)
				}
			}
			for other := range strings.FieldsSeq(c.others) {
				if forms.Has(other) {
					t.Errorf("%s finds %s", word, other)
				}
			}
		}
	}
}

func TestSlips(t *testing.T) {
	t.Parallel()
	for typed, meant := range map[string]string{
		"gardn": "garden", "garrden": "garden", "gadren": "garden", "harden": "garden", "garde": "garden", "arden": "garden",
		"кнга": "книга", "كتب": "كتاب", "βιβλο": "βιβλιο",
	} {
		spellings := slices.Collect(language.OneSlipFrom(typed))
		if !slices.Contains(spellings, meant) {
			t.Errorf("%s is not one slip from %s", meant, typed)
		}
		for _, spelling := range spellings {
			if !language.Within([]rune(typed), []rune(spelling), 1) {
				t.Fatalf("%s is over one slip from %s", spelling, typed)
			}
		}
	}
	if a, b := []rune("irigatoin"), []rune("irrigation"); language.Within(a, b, 1) || !language.Within(a, b, 2) {
		t.Error("irigatoin is two slips from irrigation")
	}
	if language.Slips("of")+language.Slips("2027")+language.Slips("abc123def") != 0 {
		t.Error("a short word, a number or a code is forgiven a slip")
	}
}
