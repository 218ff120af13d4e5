package search

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

// The limits of a query.
const (
	maxQueryBytes = 4096
	maxQueryTerms = 128
	maxQueryDepth = 32
)

// Query is a parsed search in Obsidian's language. It may be run many times, and concurrently.
type Query struct {
	text string
	root *node // nil for prose
	// words holds the terms of a plain question, one with no operator.
	words []*needle
}

type op uint8

const (
	opAll op = iota
	opAny
	opNot
	opText
	opRegex
	opTag // text is the tag, or pattern is set

	// These apply their child to a part of the file.
	opFile
	opNoteFile // opFile, for notes and canvases only
	opPath
	opContent
	opLine
	opBlock
	opSection
	opTask
	opTaskTodo
	opTaskDone

	opProperty // children: the name, and perhaps the value
	opName     // text is a property's whole name
	opCompare  // relation and text
	opKeyword  // text is null, EMPTY, TRUE or FALSE
)

type node struct {
	op       op
	children []*node
	needle   *needle
	pattern  *pattern
	text     string
	relation string
}

func (n *node) isUnit() bool { return opLine <= n.op && n.op <= opTaskDone }

// needle is a word or phrase to look for.
type needle struct {
	text     string // folded, with its case if keepCase
	lower    string // folded as the vocabulary is
	whole    bool   // it was quoted, so it must not begin or end within a word
	keepCase bool
	unspaced bool // wholly of scripts without spaces
}

func newNeedle(text string, whole, keepCase bool) *needle {
	text = strings.NewReplacer("\r\n", " ", "\n", " ").Replace(text)
	n := &needle{text: terms.Fold(text, keepCase), lower: terms.Fold(text, false), whole: whole, keepCase: keepCase}
	n.unspaced = n.lower != "" && !strings.ContainsFunc(n.lower, func(r rune) bool { return terms.ClassOf(r) < terms.Single })
	return n
}

var errEmpty = errors.New(`the query is empty; give a word, a "phrase" or an operator such as tag:work`)

// ParseQuery reads a search. Its errors say what is wrong and how to mend it.
func ParseQuery(text string, caseSensitive bool) (*Query, error) {
	if len(text) > maxQueryBytes {
		return nil, fmt.Errorf("the query has %d bytes and the limit is %d; keep its most telling words", len(text), maxQueryBytes)
	}
	p := &parser{text: strings.ToValidUTF8(strings.TrimPrefix(text, "\ufeff"), "\ufffd"), plain: true}
	if p.skipSpace(); p.done() {
		return nil, errEmpty
	}
	root, err := p.alternatives(setting{keepCase: caseSensitive})
	if err != nil {
		return nil, err
	}
	q := &Query{text: p.text, root: root}
	if p.plain {
		q.words = root.sought(nil)
	}
	return q, nil
}

// sought appends the words and phrases that a note is ranked by.
func (n *node) sought(needles []*needle) []*needle {
	switch {
	case n.op == opText && n.needle.lower != "":
		if !slices.ContainsFunc(needles, func(known *needle) bool { return *known == *n.needle }) {
			needles = append(needles, n.needle)
		}
	case n.op == opAll, n.op == opAny, n.op == opContent, n.isUnit():
		for _, child := range n.children {
			needles = child.sought(needles)
		}
	}
	return needles
}

// namesFiles reports whether the query asks for files by name or path, which is
// the only way to reach those that are not notes.
func (n *node) namesFiles() bool {
	if n.op == opAll || n.op == opAny {
		return slices.ContainsFunc(n.children, (*node).namesFiles)
	}
	return n.op == opFile || n.op == opPath
}
