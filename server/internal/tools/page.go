package tools

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
)

const defaultLimit = 100

// Paging is embedded in the input of a tool that returns a list.
type Paging struct {
	Limit  int    `json:"limit,omitzero" min:"1"`
	Cursor string `json:"cursor,omitzero" doc:"The last nextCursor"`
}

// Page is embedded in the result of a tool that returns a list.
type Page struct {
	Total      int      `json:"total"`
	NextCursor string   `json:"nextCursor,omitzero"`
	Warnings   []string `json:"warnings,omitzero"`
}

// window is the part of a list that a call asks for.
type window index.Page

func (p Paging) window(usualLimit int) (window, error) {
	offset, err := readCursor(p.Cursor, "")
	return window{Offset: offset, Limit: cmp.Or(p.Limit, usualLimit)}, err
}

// paginate returns the items of a list of total that lie in the window and fit
// in a result. It asks item only for those, by their place in the whole list.
func paginate[T any](c *Call, w window, total int, warnings []string, item func(i int) T) ([]T, Page) {
	const framing = 320 // the result's other fields
	page := Page{Total: total, Warnings: leading(warnings, c.ResultBytes/4)}
	room := c.ResultBytes - sizeOf(page) - framing
	items, next := []T{}, w.Offset
	for ; next < total && len(items) < w.Limit; next++ {
		candidate := item(next)
		if room -= sizeOf(candidate) + 1; room >= 0 {
			items = append(items, candidate)
			continue
		}
		if len(items) == 0 {
			next++
			page.Warnings = append(page.Warnings, fmt.Sprintf("item %d alone is over limits.resultBytes and is left out; ask for fewer properties", next))
		}
		break
	}
	if next < total {
		page.NextCursor = writeCursor(next, "")
	}
	if len(page.Warnings) == 0 {
		page.Warnings = nil
	}
	return items, page
}

// of is the window as the index takes it, cut to the most items that could fit in a result.
func (w window) of(c *Call) index.Page {
	const smallestItem = 24
	return index.Page{Offset: w.Offset, Limit: min(w.Limit, c.ResultBytes/smallestItem+1)}
}

// paginateFetched is paginate for items that the index has already cut to the window.
func paginateFetched[T any](c *Call, w window, items []T, total int, warnings []string) ([]T, Page) {
	w.Limit = len(items)
	return paginate(c, w, total, warnings, func(i int) T { return items[i-w.Offset] })
}

// paginateAll is paginate for a whole list.
func paginateAll[T any](c *Call, w window, items []T, warnings []string) ([]T, Page) {
	return paginate(c, w, len(items), warnings, func(i int) T { return items[i] })
}

// writeCursor marks a place in a list or, with its revision, in a text.
func writeCursor(offset int, revision string) string {
	return base64.RawURLEncoding.EncodeToString([]byte(strconv.Itoa(offset) + ":" + revision))
}

func readCursor(cursor, revision string) (offset int, err error) {
	if cursor == "" {
		return 0, nil
	}
	decoded, _ := base64.RawURLEncoding.DecodeString(cursor)
	place, madeFor, marked := strings.Cut(string(decoded), ":")
	offset, err = strconv.Atoi(place)
	if err != nil || !marked || offset < 0 || offset > 1<<40 || (madeFor == "") != (revision == "") {
		return 0, fault.InvalidArgument.Errorf("the cursor is not one that this tool gave; pass nextCursor unchanged, or leave it out to start again")
	}
	if madeFor != revision {
		return 0, fault.Conflict.Errorf("the file has changed since that cursor was given; call again without it")
	}
	return offset, nil
}

// pageText returns the part of text at cursor that fits in room, where it
// starts, and the cursor of the rest. It ends at a line's end if it can.
func pageText(text, revision, cursor string, room int) (part string, start int, nextCursor string, err error) {
	if start, err = readCursor(cursor, revision); err != nil {
		return "", 0, "", err
	}
	if start > len(text) || start < len(text) && !utf8.RuneStart(text[start]) {
		return "", 0, "", fault.InvalidArgument.Errorf("the cursor belongs to a call with other arguments; repeat those, or leave it out")
	}
	const cursorBytes, leastRoom = 64, 16
	if part = clip(text[start:], max(room-cursorBytes, leastRoom)); start+len(part) == len(text) {
		return part, start, "", nil
	}
	if end := strings.LastIndexByte(part, '\n') + 1; end > len(part)/2 {
		part = part[:end]
	}
	return part, start, writeCursor(start+len(part), revision), nil
}

// Fits reports whether text takes at most room bytes inside a JSON string.
func Fits(text string, room int) bool { return len(clip(text, room)) == len(text) }

// clip returns the longest start of text that takes at most room bytes inside a JSON string.
func clip(text string, room int) string {
	for i, r := range text {
		switch {
		case r == '"' || r == '\\' || r == '\n' || r == '\r' || r == '\t':
			room -= 2
		case r < ' ' || r == '\u2028' || r == '\u2029' || r == utf8.RuneError:
			room -= 6
		default:
			room -= utf8.RuneLen(r)
		}
		if room < 0 {
			return text[:i]
		}
	}
	return text
}
