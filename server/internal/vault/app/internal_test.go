package app

import (
	"bytes"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/dop251/goja"
	"pgregory.net/rapid"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line can still choose another
	os.Exit(m.Run())
}

// Quotes and backslashes would grow on the way, differently on each system.
func TestSnippetsCompactToPlainASCII(t *testing.T) {
	for name, code := range compacted() {
		if strings.ContainsFunc(code, func(r rune) bool { return r < ' ' || r > '~' || r == '"' }) {
			t.Errorf("%s.js: %s", name, code)
		}
		// The next file must be able to follow directly.
		if _, err := goja.Compile(name, code+"const next=1", true); err != nil {
			t.Errorf("%s.js: %v", name, err)
		}
	}
}

func TestSplicesSendLittleMoreThanWhatChanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"tea ", "é", "🙂", "\xff", "\r"}), 0, 40), func(words []string) string { return strings.Join(words, "") })
		var before, after []byte
		budget := 0
		for number, text := range rapid.SliceOfN(line, 0, 60).Draw(t, "lines") {
			text = string(rune('A'+number)) + text
			before = append(before, text+"\n"...)
			if rapid.IntRange(0, 9).Draw(t, "edit") == 5 {
				text += "[[New]]"
				budget += len(text) + 1 + worthKeeping
			}
			after = append(after, text+"\n"...)
		}
		parts, data := splices(before, after)
		if !bytes.Equal(join(parts, before, data), after) || len(data) > budget {
			t.Fatalf("%v with %d bytes of data, where %d should do", parts, len(data), budget)
		}
	})
}

func FuzzSplices(f *testing.F) {
	f.Add([]byte(strings.Repeat("a line of a note\n", 9)), []byte("b\n"+strings.Repeat("a line of a note\n", 7)+"\xff"))
	f.Fuzz(func(t *testing.T, before, after []byte) {
		if parts, data := splices(before, after); !bytes.Equal(join(parts, before, data), after) || len(data) > len(after) {
			t.Errorf("%v, %q", parts, data)
		}
	})
}

func FuzzReplies(f *testing.F) {
	f.Add(`log` + "\n" + `=> %7B%22id%22:7,"ok":{"spelt":["a"],"place":"/v/b","base":"/v","stub":".c.icloud"}}`)
	f.Add(`=> {"id":7,"ok":{"rows":["33188,1,2.5,0,3/a.md","33188,1,2,0,3/.a.md.icloud","/"]}}`)
	f.Add(`=> {"id":7,"error":"Error: ENOENT: no such file, open '/v/a'"}`)
	f.Fuzz(func(t *testing.T, output string) {
		var reply struct {
			findReply
			Rows []string
		}
		_, _ = evalResult(output)
		if parseReply(output, "7", &reply) != nil {
			return
		}
		_, _ = reply.found([]string{"a", "c"})
		l := parseListing("", reply.Rows)
		for _, entry := range l.entries {
			if row := l.rows[entry.Path]; row.kind != entry.Kind || row.kind == store.Missing || len(l.rows) != len(l.entries) {
				t.Errorf("%+v is listed as %+v", entry, row)
			}
		}
	})
}
