package moment

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// longestToken is the length of "SSSSSSSSS".
const longestToken = 9

func isToken(s string) bool {
	switch s {
	case "Y", "YY", "YYYY", "YYYYY", "YYYYYY", "y", "yy", "yyy", "yyyy", "N", "NN", "NNN", "NNNN", "NNNNN",
		"Q", "Qo", "M", "MM", "Mo", "MMM", "MMMM", "D", "DD", "Do", "DDD", "DDDD", "DDDo",
		"d", "do", "dd", "ddd", "dddd", "e", "E",
		"w", "ww", "wo", "W", "WW", "Wo", "gg", "gggg", "ggggg", "GG", "GGGG", "GGGGG",
		"H", "HH", "h", "hh", "k", "kk", "m", "mm", "s", "ss", "A", "a", "Z", "ZZ", "z", "zz", "X", "x",
		"LT", "LTS", "L", "LL", "LLL", "LLLL", "l", "ll", "lll", "llll":
		return true
	}
	return strings.Trim(s, "S") == ""
}

// tokens yields each part of a layout, and whether it is literal text.
func tokens(layout string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for layout != "" {
			part, literal, rest := nextPart(layout)
			if layout = rest; !yield(part, literal) {
				return
			}
		}
	}
}

func nextPart(layout string) (part string, literal bool, rest string) {
	// Moment reads up to the last ']' before the next '['.
	if layout[0] == '[' {
		inner, _, _ := strings.Cut(layout[1:], "[")
		if end := strings.LastIndexByte(inner, ']'); end >= 0 {
			return inner[:end], true, layout[end+2:]
		}
	}
	layout, escaped := strings.CutPrefix(layout, `\`)
	for length := min(len(layout), longestToken); length > 0; length-- {
		if isToken(layout[:length]) {
			return layout[:length], escaped, layout[length:]
		}
	}
	_, length := utf8.DecodeRuneInString(layout)
	return strings.TrimPrefix(layout[:length], `\`), true, layout[length:]
}

// Uses reports whether a layout holds one of these tokens.
func Uses(layout string, wanted ...string) bool {
	for token, literal := range tokens(layout) {
		if !literal && slices.Contains(wanted, token) {
			return true
		}
	}
	return false
}

// HasWords reports whether a layout writes a month, a day or an ordinal in some language.
func HasWords(layout string) bool {
	return Uses(layout, "MMM", "MMMM", "dd", "ddd", "dddd", "Do", "Mo", "Qo", "wo", "Wo", "DDDo",
		"L", "LL", "LLL", "LLLL", "l", "ll", "lll", "llll")
}

// expandPresets replaces LT, L, LL and the like with the locale's own layouts.
func (l *Locale) expandPresets(layout string) string {
	if !strings.ContainsAny(layout, "Ll") {
		return layout
	}
	var out strings.Builder
	for layout != "" {
		part, literal, rest := nextPart(layout)
		if !literal && (part[0] == 'L' || part[0] == 'l') {
			out.WriteString(l.expandPresets(l.preset(part)))
		} else {
			out.WriteString(layout[:len(layout)-len(rest)])
		}
		layout = rest
	}
	return out.String()
}

// shortened is how Moment makes l from L, ll from LL, and so on.
var shortened = strings.NewReplacer("MMMM", "MMM", "MM", "M", "DD", "D", "dddd", "ddd")

func (l *Locale) preset(token string) string {
	switch {
	case token == "LT":
		return l.presets[0]
	case token == "LTS":
		at := strings.Index(l.presets[0], "mm")
		return strings.Replace(l.presets[0], "mm", "mm"+l.presets[0][at-1:at]+"ss", 1)
	case token[0] == 'l':
		return shortened.Replace(l.expandPresets(l.presets[len(token)]))
	}
	return l.presets[len(token)]
}
