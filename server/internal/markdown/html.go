package markdown

import (
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

const (
	rawTextTags = " pre script style textarea "
	blockTags   = " address article aside base basefont blockquote body caption center col colgroup dd details dialog" +
		" dir div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header hr html" +
		" iframe legend li link main menu menuitem nav noframes ol optgroup option p param search section summary" +
		" table tbody td tfoot th thead title tr track ul "

	// anyRawTextEnd stands for the end tag of any of rawTextTags.
	anyRawTextEnd = "</>"
)

// htmlDelimiters returns what ends the comment, instruction or declaration
// that text opens, or "".
func htmlDelimiters(text string) (closer string) {
	switch {
	case strings.HasPrefix(text, "<!--"):
		return "-->"
	case strings.HasPrefix(text, "<?"):
		return "?>"
	case strings.HasPrefix(text, "<![CDATA["):
		return "]]>"
	case strings.HasPrefix(text, "<!") && isLetter(byteAt(text, 2)):
		return ">"
	}
	return ""
}

// opensHTML reports whether the line starts an HTML block, and what ends it.
func opensHTML(line string, inParagraph bool) (closer string, ok bool) {
	if closer := htmlDelimiters(line); closer != "" {
		return closer, true
	}
	start := 1
	if byteAt(line, 1) == '/' {
		start = 2
	}
	end := skip(line, start, isTagNameByte)
	if after := line[end:]; after == "" || isBlank(after[0]) || after[0] == '>' || strings.HasPrefix(after, "/>") {
		name := " " + strings.ToLower(line[start:end]) + " "
		if start == 1 && strings.Contains(rawTextTags, name) {
			return anyRawTextEnd, true
		}
		if strings.Contains(blockTags, name) {
			return "", true
		}
	}
	end = htmlTagEnd(line, 0)
	return "", !inParagraph && end > 0 && skip(line, end, isBlank) == len(line)
}

func closesHTML(line, closer string) bool {
	if closer != anyRawTextEnd {
		return closer != "" && strings.Contains(line, closer)
	}
	line = strings.ToLower(line)
	for name := range strings.FieldsSeq(rawTextTags) {
		if strings.Contains(line, "</"+name+">") {
			return true
		}
	}
	return false
}

func isTagNameByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '-' }

// htmlTagEnd returns the end of the opening or closing tag at i, or 0.
func htmlTagEnd(text string, i int) int {
	closing := byteAt(text, i+1) == '/'
	if i++; closing {
		i++
	}
	if !isLetter(byteAt(text, i)) {
		return 0
	}
	for i = skip(text, i, isTagNameByte); i > 0; {
		next := skip(text, i, isSpace)
		switch {
		case byteAt(text, next) == '>':
			return next + 1
		case closing:
			return 0
		case strings.HasPrefix(text[next:], "/>"):
			return next + 2
		case next == i:
			return 0
		}
		i = attributeEnd(text, next)
	}
	return 0
}

func attributeEnd(text string, i int) int {
	if c := byteAt(text, i); !isLetter(c) && c != '_' && c != ':' {
		return 0
	}
	i = skip(text, i, func(c byte) bool { return isTagNameByte(c) || c == '_' || c == ':' || c == '.' })
	equals := skip(text, i, isSpace)
	if byteAt(text, equals) != '=' {
		return i
	}
	i = skip(text, equals+1, isSpace)
	if c := byteAt(text, i); c == '"' || c == '\'' {
		length := strings.IndexByte(text[i+1:], c)
		if length < 0 {
			return 0
		}
		return i + length + 2
	}
	end := skip(text, i, func(c byte) bool { return !isSpace(c) && strings.IndexByte("\"'=<>`", c) < 0 })
	if end == i {
		return 0
	}
	return end
}

// autolinkEnd returns the end of the "<scheme:address>" at i, or 0.
func autolinkEnd(text string, i int) int {
	if !hasScheme(text[i+1:]) {
		return 0
	}
	end := skip(text, i+1, func(c byte) bool { return c > ' ' && c != '<' && c != '>' })
	if byteAt(text, end) != '>' {
		return 0
	}
	return end + 1
}

func hasScheme(address string) bool {
	end := skip(address, 0, func(c byte) bool { return isTagNameByte(c) || c == '+' || c == '.' })
	return isLetter(byteAt(address, 0)) && byteAt(address, end) == ':'
}

var htmlAddress = text.LazyRegexp(`(?i)<[a-z][^<>]*?\s(?:src|href|poster)\s*=\s*(?:"([^"]*)|'([^']*)|([^\s>]*))`)

// RelativeHTMLPath returns the first path in an HTML tag, outside code, that depends on the note's folder, or "".
func RelativeHTMLPath(source string) string {
	_, found := FindCode(source)
	code := found.All()
	for _, tag := range htmlAddress().FindAllStringSubmatchIndex(source, -1) {
		address := strings.TrimSpace(string(htmlAddress().ExpandString(nil, "$1$2$3", source, tag)))
		if address != "" && address[0] != '/' && address[0] != '#' && !hasScheme(address) && !code.Touch(Span{tag[0], tag[1]}) {
			return address
		}
	}
	return ""
}
