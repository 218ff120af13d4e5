package storetest

import (
	"math/rand/v2"
	"strings"
)

// AwkwardTexts are contents that a careless route would change or take for an answer.
func AwkwardTexts() map[string]string {
	return map[string]string{
		"empty":            "",
		"no final newline": "a",
		"final newline":    "a\n",
		"blank lines":      "\n\n  \t\n",
		"backslashes":      `\nabla \times C:\new \\n \`,
		"emoji":            "👩‍👩‍👧 予定 ñ e\u0301 \u2028 \ufffd",
		"CRLF":             "a\r\nb\r\n\rc",
		"BOM":              "\ufeff---\nzip: 01234\n---\n",
		"error":            "Error: File \"a.md\" not found.\n",
		"answers":          "Vault not found.\n=> {}\nReceived CLI command []\nCreated: b.md",
		"code":             "'); throw 1; (' `${x}` $& $' \"q\" %41 </script>",
		"flags":            "overwrite",
		"URL":              "obsidian://open?vault=Other",
		"zero byte":        "a\x00b",
		"Windows-1252":     "caf\xe9 \x93x\x94",
		"UTF-16":           "\xff\xfeh\x00i\x00=\xd8",
	}
}

// Prose returns the same lifelike text of at least this many bytes each time,
// with multi-byte characters at every alignment.
func Prose(size int) string {
	words := strings.Fields(`the plan for tea and of notes \nabla C:\new 予定 année 🙂 [[Link]] #tag ёж 01234 - [ ] **bold**`)
	random := rand.New(rand.NewPCG(1, uint64(size)))
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(words[random.IntN(len(words))])
		text.WriteString([]string{" ", " ", " ", " ", " ", ", ", ".\n", "\r\n"}[random.IntN(8)])
	}
	return text.String()
}
