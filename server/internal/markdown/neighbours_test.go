package markdown_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

var judge = goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()

// meaning is where goldmark puts a word.
type meaning struct {
	kinds  string // of the blocks that hold it, from the outside
	owners string // the first words of the list items that hold it
	block  string // all the words of its own block
}

func wordsIn(text string) []string {
	return slices.DeleteFunc(strings.FieldsFunc(text, func(r rune) bool { return r != 'w' && (r < '0' || r > '9') }),
		func(word string) bool { return len(word) < 2 || word[0] != 'w' })
}

// meanings finds each of the numbered words that the generated notes are made of.
func meanings(note string) map[string]meaning {
	source, found := []byte(note), map[string]meaning{}
	var firstWord func(n ast.Node) string
	firstWord = func(n ast.Node) string {
		if words := wordsIn(string(n.Lines().Value(source))); len(words) > 0 {
			return words[0]
		}
		if child := n.FirstChild(); child != nil && child.Type() == ast.TypeBlock {
			return firstWord(child)
		}
		return ""
	}
	var walk func(n ast.Node, m meaning)
	walk = func(n ast.Node, m meaning) {
		m.kinds += "/" + strings.Replace(n.Kind().String(), "TextBlock", "Paragraph", 1)
		if n.Kind() == ast.KindListItem {
			m.owners += firstWord(n) + " "
		}
		words := wordsIn(string(n.Lines().Value(source)))
		m.block = strings.Join(words, " ")
		for _, word := range words {
			found[word] = m
		}
		for child := n.FirstChild(); child != nil && child.Type() == ast.TypeBlock; child = child.NextSibling() {
			walk(child, m)
		}
	}
	walk(judge.Parse(text.NewReader(source)), meaning{})
	return found
}

// noteMaker writes blocks in which each @ becomes a new word.
type noteMaker struct {
	*rand.Rand
	words int
}

var sampleBlocks = []string{
	"@", "@\n@", "@ ^id@", "- @", "- @ ^id@", "- @\n  - @\n  - @\n- @", "* [ ] @\n\t* @", "1. @\n2. @", "3. @", "- @\n\n  @",
	"> @", "> [!note] @\n> @", "> - @\n>   - @", "```\n@\n\n@\n```", "~~~\n@\n~~~", "<div>\n@\n</div>", "<!--\n@\n-->",
	"| @ | @ |\n|---|---|\n| @ | @ |", "---", "***", "@\n---", "@\n===", "### @", "---\n@", "    @",
}

func (m *noteMaker) blocks(most int) string {
	var out strings.Builder
	for i := range 1 + m.IntN(most) {
		if i > 0 {
			out.WriteString("\n\n")
		}
		for _, c := range sampleBlocks[m.IntN(len(sampleBlocks))] {
			if c == '@' {
				m.words++
				fmt.Fprint(&out, "w", m.words)
			} else {
				out.WriteRune(c)
			}
		}
	}
	return out.String()
}

func (m *noteMaker) pick(choices ...string) string { return choices[m.IntN(len(choices))] }

// edit makes one edit by place, and returns the words that it may remove.
func (m *noteMaker) edit(note, content string) (edited, call string, replaced []string, err error) {
	var ids []string
	for _, word := range wordsIn(note) {
		if strings.Contains(note+"\n", "^id"+word+"\n") {
			ids = append(ids, "id"+word)
		}
	}
	doc := markdown.Scan(note)
	in := markdown.Insertion{Content: content, Position: m.pick("before", "after")}
	switch kind := m.IntN(7); {
	case kind == 0:
		heading := m.pick("", "A", "B")
		edited, err = markdown.Append(note, content, heading, false)
		return edited, "append " + heading, nil, err
	case kind == 1:
		section, _ := doc.Section("A")
		edited, _, err = markdown.Replace(note, markdown.Replacement{Heading: "A", Content: content})
		return edited, "replace A", wordsIn(section.Body.In(note)), err
	case kind == 2 && ids != nil:
		id := m.pick(ids...)
		block, _ := doc.Block(id)
		edited, _, err = markdown.Replace(note, markdown.Replacement{Block: id, Content: content})
		return edited, "replace ^" + id, append(wordsIn(block.In(note)), id[2:]), err
	case kind == 3 && ids != nil:
		in.Block = m.pick(ids...)
	case kind == 4 && strings.Contains(note, "- w"):
		items := strings.Split(note, "- w")[1:]
		in.Anchor = "- " + wordsIn("w" + m.pick(items...))[0]
	default:
		in.Heading, in.Position = m.pick("A", "B"), m.pick("before", "after", "start", "end")
	}
	edited, err = markdown.Insert(note, in)
	return edited, fmt.Sprintf("insert %q %s", in.Heading+in.Block+in.Anchor, in.Position), nil, err
}

func TestNeighboursKeepTheirMeaning(t *testing.T) {
	const rounds = 3000
	failures, refusals := 0, 0
	for round := 0; round < rounds && failures < 5; round++ {
		m := noteMaker{Rand: rand.New(rand.NewPCG(7, uint64(round))), words: 100}
		note := "\n" + m.blocks(1) + "\n\n# A\n" + m.pick("", "\n") + m.blocks(3) +
			m.pick("\n\n# B\n", "\n\nB\n===\n") + m.blocks(2) + m.pick("", "\n", "\n\n")
		content := m.blocks(2) + m.pick("", "\n")
		edited, call, replaced, err := m.edit(note, content)
		if err != nil {
			if refusals++; !strings.HasPrefix(call, "replace ^") && !strings.Contains(err.Error(), "headings match") {
				t.Errorf("%s of %q in %q: %v", call, content, note, err)
				failures++
			}
			continue
		}
		fail := func(format string, args ...any) {
			t.Errorf("%s of %q in %q\ngave %q\n%s", call, content, note, edited, fmt.Sprintf(format, args...))
			failures++
		}
		before, after, meant := meanings(note), meanings(edited), meanings(content)
		for word, was := range before {
			now := after[word]
			if len(replaced) > 0 && strings.HasPrefix(was.owners, replaced[0]) {
				was.owners = now.owners // its item has new text
			}
			// Only a plain paragraph or indented code may grow, and only one with no id.
			mayGrow := (strings.HasSuffix(was.kinds, "Paragraph") || strings.HasSuffix(was.kinds, "/CodeBlock")) && strings.Contains(now.block, was.block) &&
				!strings.Contains(note, "^id"+was.block[strings.LastIndex(was.block, "w"):])
			if !slices.Contains(replaced, word) && (was.kinds != now.kinds || was.owners != now.owners || was.block != now.block && !mayGrow) {
				fail("%s was %v and is %v", word, was, now)
				break
			}
		}
		for word, was := range meant {
			kind := was.kinds[strings.LastIndex(was.kinds, "/"):]
			// Indented text below a list is meant for it, and a block's text takes the block's place.
			if !strings.HasSuffix(after[word].kinds, kind) && content[0] != ' ' && !strings.HasPrefix(call, "replace ^") &&
				!strings.Contains(content, "\n    w") {
				fail("%s was meant as %v and is %v", word, was, after[word])
				break
			}
		}
		for _, id := range strings.Split(note, "^")[1:] {
			if _, err := markdown.Scan(edited).Block(id[:6]); err != nil && (call != "replace A" || !slices.Contains(replaced, id[2:6])) {
				fail("^%s is lost", id[:6])
			}
		}
		crlf := strings.NewReplacer("\n", "\r\n")
		if got, _ := markdown.Append(crlf.Replace(note), content, "A", false); round%8 == 0 {
			if want, _ := markdown.Append(note, content, "A", false); got != crlf.Replace(want) {
				fail("with CRLF an append gives %q", got)
			}
		}
	}
	if refusals > rounds/50 {
		t.Errorf("%d of %d edits were refused", refusals, rounds)
	}
}

func FuzzPlace(f *testing.F) {
	for _, block := range sampleBlocks {
		f.Add("# A\n"+block+" ^k\n\n[^1]: x\n", block)
		f.Add("---\nkanban-plugin: board\n---\n# A\n"+block+"\n\n***\n\n## Archive\n\n%% kanban:settings\n```\n{}\n```\n%%", block)
		f.Add("---\nexcalidraw-plugin: parsed\n---\n# A\n"+block+"\n# Text Elements\nx ^k\n%%\n# Drawing\n```json\n{}\n```\n%%", block)
	}
	f.Fuzz(func(t *testing.T, note, content string) {
		payload := markdown.Scan(note).Payload.In(note)
		check := func(edited string, err error) {
			if err == nil && !strings.Contains(edited, payload) {
				t.Fatalf("the payload is gone from %q", edited)
			}
			markdown.Preserve(note, edited)
		}
		for _, heading := range []string{"", "A"} {
			check(markdown.Append(note, content, heading, false))
			check(markdown.Append(note, content, heading, true))
		}
		for _, position := range []string{"before", "after", "start"} {
			for _, in := range []markdown.Insertion{{Heading: "A"}, {Block: "k"}, {Anchor: "@"}, {}} {
				in.Position, in.Content = position, content
				check(markdown.Insert(note, in))
			}
		}
		for _, r := range []markdown.Replacement{{Heading: "A", Content: content}, {Block: "k", Content: content}} {
			edited, _, err := markdown.Replace(note, r)
			check(edited, err)
		}
	})
}
