package index

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

// mostLinks bounds the memory that scanning one note takes, about 300 bytes for each link.
const mostLinks = 250_000

// parsed is a note as a builder takes it.
type parsed struct {
	path              string
	record            record
	lengths           terms.Lengths
	body              body
	linkKeys, tagKeys []string
}

// parser turns files into notes. It is kept for its buffers.
type parser struct {
	words terms.Tally // of the last note
	facts [factCount][]byte
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

// contentOf reads a file's bytes. With a problem, the content is what could be had.
// If skim is set, it needs no more than format.Skimmer gives.
func contentOf(path string, data []byte, skim func(part string) bool) (content format.Content, problem string) {
	kind := format.Of(path)
	if kind.Text == nil {
		return content, ""
	}
	source, _ := markdown.Decode(data)
	source = strings.TrimPrefix(source, "\ufeff")
	if len(source) > mostLinks && countLinks(source) > mostLinks {
		if format.Extension(path) == format.Note {
			content.Text = source
		}
		return content, "has too many links for them, or its tags and tasks, to be indexed"
	}
	if skimmer, can := kind.Text.(format.Skimmer); can && skim != nil {
		return skimmer.Skim(source, skim), ""
	}
	content, err := kind.Text.Read(source)
	if err != nil {
		return format.Content{}, err.Error()
	}
	return content, ""
}

// countLinks errs on the high side.
func countLinks(source string) (count int) {
	for _, sign := range [...]string{"[[", "](", "]:"} {
		count += strings.Count(source, sign)
	}
	return count
}

// parse leaves the note's tokens in p.words: all of them, if sieve is nil.
func (p *parser) parse(f File, content format.Content, problem string, marks flags, sieve *terms.Sieve) *parsed {
	n := &parsed{path: f.Path, record: record{size: f.Size, modified: f.Modified, created: f.Created, stamp: f.Stamp, flags: marks}}
	p.reset()
	for i := range content.Links {
		l := &content.Links[i]
		p.facts[linkFact] = appendLink(p.facts[linkFact], l)
		n.linkKeys = append(n.linkKeys, linkKey(l.Target))
	}
	for _, target := range content.Mentions {
		n.linkKeys = append(n.linkKeys, linkKey(target))
	}
	p.add(pieceFact, bytesOf(content.Pieces))
	p.add(problemFact, []byte(problem))
	skimmed := marks&isSkimmed != 0
	if !skimmed {
		n.body.text, n.record.textBytes = content.Text, uint32(len(content.Text))
	}
	var fields terms.Fields
	if content.Doc != nil {
		if fields = fieldsOf(content.Doc); !skimmed {
			p.readMarkdown(n, content.Doc, fields.Aliases)
		}
	}
	if format.Of(f.Path).Searched || marks&isSupplied != 0 {
		n.record.flags |= isSearched
		fields.Text, fields.Name = content.Text, titleOf(f.Path)
	}
	if sieve == nil {
		n.lengths = p.words.Count(fields)
	} else {
		n.lengths = p.words.Sift(fields, sieve)
	}
	if p.words.Reshaped {
		n.record.flags |= isReshaped
	}
	if max(len(p.words.Entries), len(n.linkKeys), len(n.tagKeys)) >= postings.MaxTerms/2 {
		return p.parse(f, format.Content{}, "has too many different words", marks, sieve)
	}
	end := 0
	for i, fact := range p.facts {
		end += len(fact)
		n.record.factEnds[i] = uint32(end)
	}
	n.body.facts = asString(slices.Concat(p.facts[:]...))
	return n
}

func (p *parser) reset() {
	const keptBytes = 64 << 10
	for i, fact := range p.facts {
		if p.facts[i] = fact[:0]; cap(fact) > keptBytes {
			p.facts[i] = nil
		}
	}
}

func (p *parser) add(fact int, data []byte) { p.facts[fact] = append(p.facts[fact], data...) }

func fieldsOf(doc *markdown.Doc) terms.Fields {
	fields := terms.Fields{Aliases: doc.Aliases(), Headings: make([]string, len(doc.Headings))}
	for i, heading := range doc.Headings {
		fields.Headings[i] = heading.Text
	}
	return fields
}

func (p *parser) readMarkdown(n *parsed, doc *markdown.Doc, aliases []string) {
	for _, alias := range aliases {
		p.facts[aliasFact] = appendString(p.facts[aliasFact], alias)
	}
	if doc.Properties != nil {
		const usualBytes = 96
		n.body.properties = asString(appendProperties(make([]byte, 0, usualBytes), doc.Properties))
		n.record.propertyBytes = uint32(len(n.body.properties))
	}
	p.readTags(n, doc.Tags)
	p.readTasks(n, doc)
}

func (p *parser) readTags(n *parsed, tags []markdown.Tag) {
	seen := map[string]bool{}
	for _, tag := range tags {
		if folded := text.Fold(tag.Name); !seen[folded] {
			seen[folded], n.tagKeys = true, append(n.tagKeys, tagKey(folded, tag.Name))
		}
	}
	slices.SortStableFunc(tags, func(a, b markdown.Tag) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	for _, tag := range tags {
		p.add(tagNameFact, []byte(text.Fold(tag.Name)))
		p.add(tagFact, bytesOf([]tagPlace{{int32(tag.Span.Start), int32(len(p.facts[tagNameFact]))}}))
	}
}

func (p *parser) readTasks(n *parsed, doc *markdown.Doc) {
	var span TaskSpan
	below := doc.Headings
	for _, task := range doc.Tasks {
		passed := 0
		for passed < len(below) && below[passed].Span.Start < task.Span.Start {
			passed++
		}
		if passed > 0 {
			p.add(headingFact, []byte(below[passed-1].Text))
			span.headingStart, span.headingEnd, below = span.headingEnd, int32(len(p.facts[headingFact])), below[passed:]
		}
		span.Start, span.End, span.Line = int32(task.Span.Start), int32(task.Span.End), int32(task.Line)
		span.Status, span.Indented = task.Status, isIndented(doc.Text[:task.Box.Start])
		p.add(taskFact, bytesOf([]TaskSpan{span}))
		n.record.countTask(task.Status)
	}
}

// isIndented reports whether the last line of a text has white space before its bullet, within any quote.
func isIndented(beforeBox string) bool {
	start := strings.LastIndexAny(beforeBox, "\n>") + 1
	line := beforeBox[start:]
	if start > 0 && beforeBox[start-1] == '>' {
		line = strings.TrimPrefix(line, " ")
	}
	return strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t")
}
