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
	findSnippet     = snippet{function: "find", files: []string{"hash", "inside", "brief", "save", "find"}}
	listSnippet     = snippet{function: "list", files: []string{"hash", "brief", "save", "list"}}
	readSnippet     = snippet{function: "read", files: []string{"inside", "read"}}
	settingsSnippet = snippet{function: "settings", files: []string{"settings"}}
	activeSnippet   = snippet{function: "active", files: []string{"active"}}
	metadataSnippet = snippet{function: "metadata", files: []string{"metadata"}}
	fenceSnippet    = snippet{function: "fence", files: []string{"fence"}}
	recallSnippet   = snippet{function: "recall", files: []string{"recall"}}
	rowsSnippet     = snippet{function: "moreRows", files: []string{"rows"}}
	rangeSnippet    = snippet{function: "range", files: []string{"inside", "brief", "chunks", "stream", "range"}}
	pingSnippet     = snippet{function: "async()=>true"}
	probeSnippet    = snippet{function: "probe", files: []string{"save", "probe"}}

	createSnippet        = snippet{"create", []string{"hash", "inside", "guard", "folders", "left", "create"}, true}
	replaceTextSnippet   = snippet{"replaceText", []string{"hash", "inside", "guard", "save", "existing", "splice", "left", "replace-text"}, true}
	replaceBytesSnippet  = snippet{"replaceBytes", []string{"hash", "inside", "guard", "save", "existing", "splice", "left", "replace-bytes"}, true}
	makeFolderSnippet    = snippet{"makeFolder", []string{"inside", "guard", "folders"}, true}
	respellFolderSnippet = snippet{"respellFolder", []string{"inside", "guard", "folders", "respell-folder"}, true}
	removeFolderSnippet  = snippet{"removeFolder", []string{"inside", "guard", "remove-folder"}, true}
)

// These check a file's hash by a function that withSum gives them.
var (
	moveSnippet    = snippet{"move", []string{"inside", "guard", "save", "existing", "folders", "move"}, true}
	toTrashSnippet = snippet{"toTrash", []string{"inside", "guard", "save", "existing", "folders", "to-trash"}, true}
	removeSnippet  = snippet{"remove", []string{"inside", "guard", "save", "existing", "remove"}, true}
)

// withSum completes such a snippet. One command line has no room for both ways of hashing.
func (s snippet) withSum(large bool) snippet {
	sum, files := "digest", []string{"hash", "digest"}
	if large {
		sum, files = "stream", []string{"chunks", "stream"}
	}
	return snippet{"input=>" + s.function + "(input," + sum + ")", append(files, s.files...), s.writes}
}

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
