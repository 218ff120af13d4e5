package markdown

// Item is a list item, with or without a checkbox.
type Item struct {
	Line, LastLine int  // of its own text, which ends where its first child starts
	Marker         Span // the bullet or the number
	Text           Span // after the marker and the checkbox, over all its own lines
	Status         rune // the character in its checkbox, or 0 if it has none
	Parent         int  // index of the item that holds it, or -1
	ListLine       int  // where its outermost list starts
}

// ScanItems is Scan, and also returns the list items in file order.
func ScanItems(text string) (*Doc, []Item) {
	doc := newDoc(text)
	r := itemReader{}
	r.scanner = scanner{doc: doc, text: text, afterLine: r.readLine}
	r.run()
	return doc, r.items
}

// BlockID returns the id that ends a block's text, without its '^', or "".
func BlockID(text string) string {
	if caret := blockIDStart(text); caret >= 0 {
		return text[caret+1:]
	}
	return ""
}

// itemReader watches which containers the scanner has open after each line.
type itemReader struct {
	scanner
	items    []Item
	open     []int // the items that hold the line, outermost first
	listLine int   // 0 outside a list
}

func (r *itemReader) readLine() {
	depth := 0
	for _, c := range r.containers {
		if c.kind != listItem {
			continue
		}
		if c.marker.Start >= r.start {
			r.open = append(r.open[:depth], r.add(c.marker, r.open[:depth]))
		}
		depth++
	}
	if r.open = r.open[:depth]; depth == 0 {
		r.listLine = 0
		return
	}
	if r.open[depth-1] != len(r.items)-1 { // text that follows an item's children
		return
	}
	item := &r.items[len(r.items)-1]
	if tasks := r.doc.Tasks; item.Line == r.line && len(tasks) > 0 && tasks[len(tasks)-1].Line == r.line {
		item.Status, item.Text.Start = tasks[len(tasks)-1].Status, tasks[len(tasks)-1].Span.Start
	}
	item.LastLine, item.Text = r.line, trimSpan(r.text, Span{item.Text.Start, max(item.Text.Start, r.end)})
}

func (r *itemReader) add(marker Span, holders []int) int {
	if r.listLine == 0 {
		r.listLine = r.line
	}
	item := Item{Line: r.line, LastLine: r.line, Marker: marker, Text: Span{marker.End, marker.End}, Parent: -1}
	if item.ListLine = r.listLine; len(holders) > 0 {
		item.Parent = holders[len(holders)-1]
	}
	r.items = append(r.items, item)
	return len(r.items) - 1
}
