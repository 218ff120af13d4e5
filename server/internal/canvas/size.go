package canvas

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// Estimates, in pixels, for Obsidian's default theme with 16 px text. They err on
// the large side, since a card that is too small hides its last lines.
const (
	cardWidth   = 250 // of a new card in Obsidian
	proseWidth  = 400 // text wraps here, unless that would make a tall card
	widestCard  = 800
	sidePadding = 50 // both sides together
	endPadding  = 36 // top and bottom together
	lineHeight  = 24
	blockGap    = 16
	listIndent  = 32
	embedHeight = 240
	paneSize    = 400 // of a file, a web page or an empty group
)

// fit chooses whichever of a node's width and height is 0.
func fit(node Object, w, h int) (int, int) {
	if node.text("type") != "text" {
		return cmp.Or(w, max(paneSize, groupLabelWidth(node.text("label")))), cmp.Or(h, paneSize)
	}
	rows := readRows(node.text("text"))
	if w == 0 {
		w = cardWidth
		for _, r := range rows {
			limit := proseWidth
			if r.unbroken {
				limit = widestCard
			}
			w = max(w, min(roundUp(r.indent+r.measure(r.text)+sidePadding), limit))
		}
		for w >= proseWidth && w+100 <= widestCard && heightAt(rows, w) > max(w, heightAt(rows, widestCard)*5/4) {
			w += 100
		}
	}
	return w, cmp.Or(h, min(heightAt(rows, w), maxSize))
}

func roundUp(n int) int { return (n + 9) / 10 * 10 }

// row is one line of a card's Markdown.
type row struct {
	text     string // as shown, without markup
	percent  int    // of the body text's size
	indent   int
	extra    int  // height beyond that of its text
	unbroken bool // code or a table, which reads badly when wrapped
}

var (
	listMarker = text.LazyRegexp(`^(?:>\s*|[-*+]\s+(?:\[.\]\s+)?|\d+[.)]\s+)+`)
	linkMarkup = text.LazyRegexp(`\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]|\[([^\[\]]*)\]\([^()]*\)`)
)

func readRows(markdown string) []row {
	headingPercent := [...]int{190, 168, 150, 134, 120, 106} // bold, so wider than their size alone
	var rows []row
	fenced, gap := false, 0
	for line := range strings.Lines(strings.TrimSpace(markdown)) {
		line = strings.ReplaceAll(strings.TrimRight(line, " \t\r\n"), "\t", "    ")
		text := strings.TrimLeft(line, " ")
		r := row{text: text, percent: 100, extra: gap}
		gap = 0
		level := len(text) - len(strings.TrimLeft(text, "#"))
		switch {
		case strings.HasPrefix(text, "```"), strings.HasPrefix(text, "~~~"):
			fenced, r.text = !fenced, ""
		case fenced:
			r.text, r.indent, r.percent, r.unbroken = line, listIndent, 110, true
		case text == "":
			gap = blockGap
			continue
		case level >= 1 && level <= 6 && strings.HasPrefix(text[level:], " "):
			r.text, r.percent, gap = text[level+1:], headingPercent[level-1], blockGap
			if len(rows) > 0 {
				r.extra = lineHeight
			}
		case strings.HasPrefix(text, "|"):
			r.indent, r.extra, r.unbroken = 12*strings.Count(text, "|"), r.extra+10, true
		default:
			if marker := listMarker().FindString(text); marker != "" {
				r.text, r.indent, r.extra = text[len(marker):], listIndent*(1+(len(line)-len(text)+2)/4), r.extra+3
			}
		}
		if !fenced && strings.Contains(r.text, "[") {
			r.extra += embedHeight * strings.Count(r.text, "![")
			r.text = linkMarkup().ReplaceAllString(r.text, "$1$2")
		}
		rows = append(rows, r)
	}
	return rows
}

func heightAt(rows []row, cardWidth int) int {
	height := 0
	for _, r := range rows {
		lines := r.wrap(max(cardWidth-sidePadding-r.indent, lineHeight))
		height += r.extra + lines*max(lineHeight, lineHeight*r.percent/120)
	}
	return roundUp(max(height, lineHeight) + endPadding)
}

// wrap counts the lines that a row takes, breaking at spaces, and inside a run that
// is longer than a line, as in scripts without spaces.
func (r row) wrap(room int) int {
	lines, used := 1, 0
	for word := range strings.SplitSeq(r.text, " ") {
		w := r.measure(word)
		if used > 0 && used+w > room {
			lines, used = lines+1, 0
		}
		used += w
		for used > room {
			lines, used = lines+1, used-max(room-blockGap, blockGap)
		}
		used += r.measure(" ")
	}
	return lines
}

func (r row) measure(text string) int { return textWidth(text) * r.percent / 100 }

func textWidth(text string) (total int) {
	for _, c := range text {
		switch kind := width.LookupRune(c).Kind(); {
		case unicode.In(c, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide, kind == width.EastAsianFullwidth, c >= 0x1F000:
			total += 17
		case strings.ContainsRune(" iljI.,:;!|'()ft*", c):
			total += 5
		case strings.ContainsRune("mwMW@%", c):
			total += 14
		case unicode.IsUpper(c), c > unicode.MaxLatin1 && !unicode.Is(unicode.Latin, c):
			total += 11
		default:
			total += 9
		}
	}
	return total
}

func groupLabelWidth(label string) int { return min(roundUp(textWidth(label)*3/2), widestCard) }

func edgeLabelSize(label string) (w, h int) {
	for line := range strings.Lines(label) {
		w, h = max(w, textWidth(strings.TrimSpace(line))*5/4), h+lineHeight*5/4
	}
	return min(roundUp(w), proseWidth), min(h, proseWidth)
}
