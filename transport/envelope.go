package transport

import (
	"bytes"
	"encoding/json"
)

// maxMemberBytes is the longest id or method that an envelope keeps.
const maxMemberBytes = 1024

// envelope is what a transport must know of a message to schedule it.
type envelope struct {
	id      json.RawMessage // nil unless a string or a number
	method  string
	isReply bool
	badID   bool // there is an id, but not one that a reply can carry
}

// envelopeScanner picks the top-level members out of a message that arrives in
// pieces. It keeps nothing else, so it also finds the id of a message too
// large to hold, which many clients put last. It does not validate.
type envelopeScanner struct {
	depth            int
	inString, escape bool
	token            []byte // the current top-level name or value
	name             string
	id, method       []byte
	hasOutcome       bool
}

func (s *envelopeScanner) scan(part []byte) {
	for _, b := range part {
		switch {
		case s.escape:
			s.escape = false
		case s.inString:
			s.escape, s.inString = b == '\\', b != '"'
		case b == '"':
			s.inString = true
		case b == '{' || b == '[':
			s.depth++
			continue
		case b == '}' || b == ']':
			if s.depth--; s.depth == 0 {
				s.endMember()
			}
			continue
		case s.depth != 1 || b <= ' ':
			continue
		case b == ':':
			s.name, s.token = unquote(s.token), s.token[:0]
			continue
		case b == ',':
			s.endMember()
			continue
		}
		if s.depth == 1 && len(s.token) <= maxMemberBytes {
			s.token = append(s.token, b)
		}
	}
}

func (s *envelopeScanner) endMember() {
	switch s.name {
	case "id":
		s.id = append([]byte{}, s.token...)
	case "method":
		s.method = append([]byte{}, s.token...)
	case "result", "error":
		s.hasOutcome = true
	}
	s.name, s.token = "", s.token[:0]
}

func (s *envelopeScanner) envelope() envelope {
	id := usableID(s.id)
	return envelope{
		id:      id,
		method:  unquote(s.method),
		isReply: s.hasOutcome && s.method == nil,
		badID:   id == nil && s.id != nil && string(s.id) != "null",
	}
}

// usableID returns id if a reply can carry it.
func usableID(id []byte) json.RawMessage {
	if len(id) == 0 || len(id) > maxMemberBytes || !json.Valid(id) {
		return nil
	}
	if id[0] == '"' || id[0] == '-' || '0' <= id[0] && id[0] <= '9' {
		return bytes.ToValidUTF8(id, []byte("\uFFFD"))
	}
	return nil
}

// unquote returns the text of a JSON string, and "" for anything else.
func unquote(literal []byte) (text string) {
	if len(literal) >= 2 && literal[0] == '"' && bytes.IndexByte(literal, '\\') < 0 {
		return string(literal[1 : len(literal)-1])
	}
	_ = json.Unmarshal(literal, &text)
	return text
}

// sameID allows for two spellings of one string.
func sameID(a, b json.RawMessage) bool {
	if len(a) > 0 && len(b) > 0 && a[0] == '"' && b[0] == '"' {
		return unquote(a) == unquote(b)
	}
	return bytes.Equal(a, b)
}

// cancelledID returns the request that a cancellation names.
func cancelledID(message []byte) json.RawMessage {
	var cancellation struct {
		Params struct {
			RequestID json.RawMessage `json:"requestId"`
		} `json:"params"`
	}
	_ = json.Unmarshal(message, &cancellation)
	return cancellation.Params.RequestID
}
