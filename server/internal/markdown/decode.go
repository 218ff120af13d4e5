package markdown

import (
	"bytes"
	"cmp"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/net/html/charset"
)

// encodingNames spells the library's labels as messages do.
var encodingNames = map[string]string{
	"utf-8":        "damaged UTF-8",
	"utf-16le":     "UTF-16LE",
	"utf-16be":     "UTF-16BE",
	"windows-1252": "Windows-1252",
}

// withNUL names bytes that are well-formed UTF-8 but no text. They are left as they are, since any reading is a guess.
const withNUL = "text with NUL bytes (perhaps UTF-16 without its byte order mark)"

// Decode turns a file into UTF-8 text. UTF-8 text is returned as it is, byte
// order mark included, with encoding "". It shares data's memory, so the caller
// must not change data afterwards. Anything else is read as a browser would
// read it, and named: such a file must not be edited.
func Decode(data []byte) (text, encoding string) {
	if utf8.Valid(data) {
		if bytes.IndexByte(data, 0) >= 0 {
			encoding = withNUL
		}
		return unsafe.String(unsafe.SliceData(data), len(data)), encoding //nolint:gosec // the caller gives data up
	}
	found, label, _ := charset.DetermineEncoding(data, "text/plain")
	converted, _ := found.NewDecoder().Bytes(data) // decoders substitute U+FFFD for bad input and do not fail
	text = strings.TrimPrefix(strings.ToValidUTF8(string(converted), "\ufffd"), bom)
	return text, cmp.Or(encodingNames[label], label)
}

// CRWarning says why a note is misread if most of its lines end in CR alone, and is otherwise empty.
func CRWarning(text string) string {
	crs := strings.Count(text, "\r")
	if crs == 0 || crs-strings.Count(text, "\r\n") <= strings.Count(text, "\n") {
		return ""
	}
	return "its lines end in CR alone, so it is read as one line; save it with LF or CRLF endings"
}
