package app

import (
	"embed"
	"regexp"
	"strings"
	"sync"
)

//go:embed snippets/*.js
var sources embed.FS

// A snippet is fixed JavaScript for the CLI's eval command: a function and the
// files that it is made of. Nothing from a vault or a caller ever joins it but
// as base64.
type snippet struct {
	function string
	files    []string
	writes   bool
}

var (
	findSnippet     = snippet{function: "find", files: []string{"hash", "inside", "brief", "find"}}
	listSnippet     = snippet{function: "list", files: []string{"hash", "brief", "list"}}
	readSnippet     = snippet{function: "read", files: []string{"inside", "read"}}
	settingsSnippet = snippet{function: "settings", files: []string{"settings"}}
	activeSnippet   = snippet{function: "active", files: []string{"active"}}
	metadataSnippet = snippet{function: "metadata", files: []string{"metadata"}}
	fenceSnippet    = snippet{function: "fence", files: []string{"fence"}}

	createSnippet        = snippet{"create", []string{"inside", "guard", "folders", "create"}, true}
	replaceTextSnippet   = snippet{"replaceText", []string{"hash", "inside", "guard", "existing", "splice", "replace-text"}, true}
	replaceBytesSnippet  = snippet{"replaceBytes", []string{"hash", "inside", "guard", "existing", "splice", "replace-bytes"}, true}
	moveSnippet          = snippet{"move", []string{"hash", "inside", "guard", "existing", "folders", "move"}, true}
	removeSnippet        = snippet{"remove", []string{"hash", "inside", "guard", "existing", "remove"}, true}
	makeFolderSnippet    = snippet{"makeFolder", []string{"inside", "guard", "folders"}, true}
	respellFolderSnippet = snippet{"respellFolder", []string{"inside", "guard", "folders", "respell-folder"}, true}
	removeFolderSnippet  = snippet{"removeFolder", []string{"inside", "guard", "remove-folder"}, true}
)

// script joins the snippet with the expression that gives its input, and with
// any files which that expression needs.
func (s snippet) script(at stamp, input string, inputFiles ...string) string {
	code := source("frame") + source(s.files...) + source(inputFiles...) + "return "
	if s.writes {
		code += "window.mcpWrite=" // for the fence to wait on
	}
	return "((id,deadline)=>{" + code + "answer(()=>" + input + "," + s.function + ")})(" + at.id + "," + at.deadline + ")"
}

func source(names ...string) string {
	var code strings.Builder
	for _, name := range names {
		code.WriteString(compacted()[name])
	}
	return code.String()
}

var compacted = sync.OnceValue(func() map[string]string {
	files := map[string]string{}
	entries, _ := sources.ReadDir("snippets") // embedded, so it cannot fail
	for _, entry := range entries {
		text, _ := sources.ReadFile("snippets/" + entry.Name())
		files[strings.TrimSuffix(entry.Name(), ".js")] = compact(string(text))
	}
	return files
})

var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?s)//[^\n]*|/\\*.*?\\*/|'[^']*'|`[^`]*`|\\w+|\\S")
})

// compact drops comments and spaces, since a snippet shares a short command
// line with its input. It is for our own snippets only: they end every
// statement with a semicolon and hold no regular expressions or double quotes.
func compact(code string) string {
	var out []byte
	for _, token := range tokenPattern().FindAllString(code, -1) {
		if strings.HasPrefix(token, "//") || strings.HasPrefix(token, "/*") {
			continue
		}
		if last := len(out) - 1; last >= 0 {
			if isWordByte(out[last]) && isWordByte(token[0]) {
				out = append(out, ' ')
			} else if token == "}" && (out[last] == ';' || out[last] == ',') {
				out = out[:last]
			}
		}
		out = append(out, token...)
	}
	return string(out)
}

func isWordByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}
