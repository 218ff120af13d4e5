package markdown

import (
	"bytes"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Decode turns a file into UTF-8 text. Valid UTF-8 is returned as it is, byte
// order mark included, with encoding "". It shares data's memory, so the caller
// must not change data afterwards. Anything else is converted and named.
func Decode(data []byte) (text, encoding string) {
	if order, name := utf16Order(data); name != "" {
		// Decoders substitute U+FFFD for bad input and do not fail.
		converted, _ := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data)
		return string(converted), name
	}
	if utf8.Valid(data) {
		return unsafe.String(unsafe.SliceData(data), len(data)), "" //nolint:gosec // the caller gives data up
	}
	if mostlyUTF8(data) {
		return string(bytes.ToValidUTF8(data, []byte("\ufffd"))), "damaged UTF-8"
	}
	converted, _ := charmap.Windows1252.NewDecoder().Bytes(data)
	return string(converted), "Windows-1252"
}

// utf16Order recognises UTF-16 by its byte order mark, or by the zero bytes
// that Latin text has in every other place.
func utf16Order(data []byte) (unicode.Endianness, string) {
	head := data[:min(len(data), 512)]
	var zeros [2]int
	if len(data)%2 == 0 && len(data) >= 4 && bytes.IndexByte(head, 0) >= 0 {
		for i, c := range head {
			if c == 0 {
				zeros[i%2]++
			}
		}
	}
	dominate := func(these, others int) bool { return these > len(head)/4 && others*8 < these }
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), dominate(zeros[1], zeros[0]):
		return unicode.LittleEndian, "UTF-16LE"
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), dominate(zeros[0], zeros[1]):
		return unicode.BigEndian, "UTF-16BE"
	}
	return unicode.LittleEndian, ""
}

// mostlyUTF8 tells a UTF-8 file with a few bad bytes from a legacy encoding,
// where well-formed sequences arise only by chance.
func mostlyUTF8(data []byte) bool {
	balance := 0
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if size > 1 {
			balance++
		} else if r == utf8.RuneError {
			balance--
		}
		data = data[size:]
	}
	return balance >= 0
}
