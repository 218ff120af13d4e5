package postings

import "slices"

// Source is a table to merge, and the new number of each of its notes, or None.
// The numbers must rise, through each source and from one to the next.
type Source struct {
	*Table
	IDs []ID
}

type mergeCursor struct {
	Source
	at   int
	term string
}

// drainBytes is how much of the postings a merge holds before it drains them.
const drainBytes = 1 << 20

// Merge makes one table of several. Terms that have no note left are left out.
// If drain is set it is given the table's Lists, piece by piece, in place of the table.
func Merge(sources []Source, drain func(lists []byte)) Table {
	var (
		cursors                     []*mergeCursor
		textBytes, listBytes, count int
		allText, allTerms           int
	)
	for _, source := range sources {
		if len(source.Ends) > 0 {
			cursors = append(cursors, &mergeCursor{Source: source, term: source.term(0)})
			textBytes, count = max(textBytes, len(source.Text)), max(count, len(source.Ends))
			allText, allTerms = allText+len(source.Text), allTerms+len(source.Ends)
			// A list's first step grows when other notes come before it.
			listBytes += len(source.Lists) + len(source.Ends)
		}
	}
	if drain != nil {
		// The table is soon dropped, and room that is never touched costs less than growing.
		textBytes, count, listBytes = allText, allTerms, 0
	}
	drained := 0
	t := Table{Text: make([]byte, 0, textBytes), Lists: make([]byte, 0, listBytes), Ends: make([]End, 0, count)}
	for len(cursors) > 0 {
		least := cursors[0].term
		for _, c := range cursors[1:] {
			least = min(least, c.term)
		}
		before, last, ended := len(t.Lists), ID(0), false
		for _, c := range cursors {
			if c.term != least {
				continue
			}
			for old, usage := range c.list(c.at).All {
				if id := c.IDs[old]; id != None {
					t.Lists, last = appendPosting(t.Lists, id-last, usage), id
				}
			}
			ended = !c.advance() || ended
		}
		if len(t.Lists) > before {
			t.Text = append(append(t.Text, least...), 0)
			t.Ends = append(t.Ends, End{uint32(len(t.Text)), uint32(drained + len(t.Lists))})
		}
		if ended {
			cursors = slices.DeleteFunc(cursors, func(c *mergeCursor) bool { return c.at == len(c.Ends) })
		}
		if drain != nil && (len(t.Lists) >= drainBytes || len(cursors) == 0) {
			drain(t.Lists)
			drained, t.Lists = drained+len(t.Lists), t.Lists[:0]
		}
	}
	return t
}

func (c *mergeCursor) advance() bool {
	if c.at++; c.at == len(c.Ends) {
		return false
	}
	c.term = c.Table.term(c.at)
	return true
}
