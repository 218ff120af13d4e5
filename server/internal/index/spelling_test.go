package index

import "testing"

func TestSpelledTagsKeepTheirCase(t *testing.T) {
	v := vault{"a.md": "---\ntags: [Été]\n---\n#Work #work #Work/Q1 #Cafe\u0301"}.view()
	equal(t, "tags", v.SpelledTags("a.md"), []string{"Été", "Work", "Work/Q1", "café"})
}
