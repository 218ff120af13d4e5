package base

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

type tokenKind int

const (
	tokenEnd tokenKind = iota
	tokenNumber
	tokenString
	tokenRegex
	tokenName
	tokenSymbol
)

// A token's text is decoded for a string, and as written otherwise.
type token struct {
	kind       tokenKind
	text       string
	start, end int
}

func (t token) is(symbol string) bool { return t.kind == tokenSymbol && t.text == symbol }

// endsValue reports whether a slash after t divides, rather than opening a regex.
func (t token) endsValue() bool {
	return t.kind != tokenEnd && (t.kind != tokenSymbol || t.is(")") || t.is("]") || t.is("}"))
}

// lex splits an expression into tokens. With an error it returns those before the fault.
func lex(source string) ([]token, error) {
	var tokens []token
	var last token
	for at := 0; at < len(source); {
		r, size := utf8.DecodeRuneInString(source[at:])
		if unicode.IsSpace(r) {
			at += size
			continue
		}
		next, err := nextToken(source[at:], r, last.endsValue())
		if err != nil {
			return tokens, err
		}
		next.start, next.end = at, at+next.end
		tokens, last, at = append(tokens, next), next, next.end
	}
	return tokens, nil
}

func nextToken(rest string, first rune, afterValue bool) (token, error) {
	take := func(kind tokenKind, size int) (token, error) {
		return token{kind: kind, text: rest[:size], end: size}, nil
	}
	switch {
	case isDigit(first), first == '.' && !afterValue && len(rest) > 1 && isDigit(rune(rest[1])):
		return take(tokenNumber, numberLength(rest))
	case first == '"' || first == '\'':
		return stringToken(rest)
	case first == '/' && !afterValue:
		size := regexLength(rest)
		if size == 0 {
			return token{}, fmt.Errorf("the regular expression %s is not closed", query.Quote(rest))
		}
		return take(tokenRegex, size)
	case isNameRune(first):
		return take(tokenName, len(rest)-len(strings.TrimLeftFunc(rest, isNameRune)))
	}
	switch rest[:min(2, len(rest))] {
	case "==", "!=", "<=", ">=", "&&", "||":
		return take(tokenSymbol, 2)
	}
	if strings.ContainsRune("+-*/%<>!()[]{},.:", first) {
		return take(tokenSymbol, 1)
	}
	return token{}, fmt.Errorf("%q is not part of the Bases language, at %s", first, query.Quote(rest))
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// isNameRune accepts any script and emoji, as property names do, but not typographic quotes.
func isNameRune(r rune) bool {
	if r >= utf8.RuneSelf {
		return !unicode.IsSpace(r) && !unicode.In(r, unicode.Pi, unicode.Pf, unicode.Sm)
	}
	return r == '_' || r == '$' || isDigit(r) || unicode.IsLetter(r)
}

func numberLength(s string) int {
	digits := func(from int) int { return len(s) - len(strings.TrimLeftFunc(s[from:], isDigit)) }
	end := digits(0)
	if end < len(s) && s[end] == '.' && digits(end+1) > end+1 {
		end = digits(end + 1)
	}
	if end+1 < len(s) && s[end]|0x20 == 'e' {
		from := end + 1
		if s[from] == '+' || s[from] == '-' {
			from++
		}
		if digits(from) > from {
			end = digits(from)
		}
	}
	return end
}

// regexLength measures /pattern/flags, or gives 0 if it is not closed.
func regexLength(s string) int {
	inClass := false
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '[':
			inClass = true
		case ']':
			inClass = false
		case '/':
			if !inClass {
				return len(s) - len(strings.TrimLeftFunc(s[i+1:], unicode.IsLetter))
			}
		}
	}
	return 0
}

func stringToken(s string) (token, error) {
	var text strings.Builder
	for at := 1; at < len(s); {
		if s[at] == s[0] {
			return token{kind: tokenString, text: text.String(), end: at + 1}, nil
		}
		char, size := stringChar(s[at:])
		text.WriteString(char)
		at += size
	}
	return token{}, fmt.Errorf("the string %s is not closed", query.Quote(s))
}

// stringChar decodes the first byte or escape inside a string literal.
func stringChar(s string) (char string, size int) {
	if s[0] != '\\' || len(s) == 1 {
		return s[:1], 1
	}
	if i := strings.IndexByte("nrtbf", s[1]); i >= 0 {
		return "\n\r\t\b\f"[i : i+1], 2
	}
	unit, ok := codeUnit(s)
	if !ok {
		return s[1:2], 2
	}
	if low, ok := codeUnit(s[6:]); ok && utf16.IsSurrogate(unit) {
		return string(utf16.DecodeRune(unit, low)), 12
	}
	return string(unit), 6
}

func codeUnit(s string) (rune, bool) {
	if len(s) < 6 || s[:2] != `\u` {
		return 0, false
	}
	unit, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(unit), err == nil
}
