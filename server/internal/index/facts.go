package index

import (
	"encoding/binary"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// A note's facts are what parsing found in it besides properties, as one string in these parts.
const (
	linkFact    = iota // see appendLink
	tagFact            // an array of tagPlace
	tagNameFact        // the folded tags, end to end
	taskFact           // an array of TaskSpan
	headingFact        // the headings that have tasks, end to end
	pieceFact          // an array of format.Piece
	aliasFact          // strings
	problemFact        // why the note's text is missing
	factCount
)

// tagPlace is where a tag stands in the text, and where its folded name ends in tagNameFact.
type tagPlace struct{ at, nameEnd int32 }

// link is one link of a note. Its strings may lie in a mapped file.
type link struct {
	target, subpath string
	at, line        int
	embed           bool
}

func appendNumber(data []byte, n int) []byte { return binary.AppendUvarint(data, uint64(n)) }

func appendString(data []byte, s string) []byte { return append(appendNumber(data, len(s)), s...) }

// decoder reads what was appended. The strings that it gives are parts of it.
type decoder string

func (d *decoder) number() (n int) {
	for shift := 0; ; shift += 7 {
		b := (*d)[0]
		*d = (*d)[1:]
		if n |= int(b&0x7f) << shift; b < 0x80 {
			return n
		}
	}
}

func (d *decoder) string() string {
	length := d.number()
	s := (*d)[:length]
	*d = (*d)[length:]
	return string(s)
}

func appendLink(data []byte, l *markdown.Link) []byte {
	lineAndEmbed := l.Line << 1
	if l.Embed {
		lineAndEmbed++
	}
	data = appendString(appendString(data, l.Target), l.Subpath)
	return appendNumber(appendNumber(data, l.Span.Start), lineAndEmbed)
}

func (d *decoder) link() link {
	l := link{target: d.string(), subpath: d.string(), at: d.number()}
	lineAndEmbed := d.number()
	l.line, l.embed = lineAndEmbed>>1, lineAndEmbed&1 != 0
	return l
}

// appendCount tells a nil list, which is 0, from an empty one.
func appendCount[T any](data []byte, items []T) []byte {
	if items == nil {
		return appendNumber(data, 0)
	}
	return appendNumber(data, len(items)+1)
}

// makeCounted gives a list for the items that follow, in room if that is large enough.
func makeCounted[T any](d *decoder, room []T) []T {
	count := d.number() - 1
	if count < 0 {
		return nil
	}
	_ = (*d)[:count] // damage must not ask for more items than there are bytes
	if room == nil || cap(room) < count {
		return make([]T, count)
	}
	return room[:count]
}

func appendProperties(data []byte, properties markdown.Properties) []byte {
	data = appendCount(data, properties)
	for i := range properties {
		data = appendValue(appendString(data, properties[i].Name), &properties[i].Value)
	}
	return data
}

func appendValue(data []byte, v *markdown.Value) []byte {
	data = appendCount(appendString(appendNumber(data, int(v.Kind)), v.Text), v.Items)
	for i := range v.Items {
		data = appendValue(data, &v.Items[i])
	}
	return appendProperties(data, v.Fields)
}

func (d *decoder) properties(room markdown.Properties) markdown.Properties {
	properties := makeCounted(d, room)
	for i := range properties {
		properties[i].Name = d.string()
		d.value(&properties[i].Value)
	}
	return properties
}

func (d *decoder) value(v *markdown.Value) {
	v.Kind, v.Text = markdown.Kind(d.number()), d.string()
	v.Items = makeCounted(d, v.Items)
	for i := range v.Items {
		d.value(&v.Items[i])
	}
	v.Fields = d.properties(v.Fields)
}
