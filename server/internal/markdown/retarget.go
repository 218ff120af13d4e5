package markdown

import (
	"fmt"
	"path"
	"strings"
	"unicode"
)

// Retarget returns the splice that gives a link of text another path part. The
// link keeps its style, subpath and display text.
func Retarget(text string, link Link, target string) (Splice, error) {
	if !link.Markdown && !fitsWikilink(target) {
		return Splice{}, fmt.Errorf("a wikilink cannot point to %q; choose a name without # | [[ ]] or outer spaces", target)
	}
	return rewrite(text, link, link.path, target)
}

func fitsWikilink(target string) bool {
	return !strings.ContainsAny(target, "#|\r\n") && !strings.Contains(target, "[[") &&
		!strings.Contains(target+"]", "]]") && target == strings.Trim(target, " \t")
}

// rewrite replaces a part of a link, encoded for the link and for any YAML around it.
func rewrite(text string, link Link, part Span, with string) (Splice, error) {
	source := text
	if link.yaml == yamlEscaped {
		value, ok := decodeScalar(link.Span.In(text))
		if !ok {
			return Splice{}, fmt.Errorf("the YAML of the link to %q on line %d cannot be rewritten; put it on one line", link.Target, link.Line)
		}
		source = value
	}
	if link.Markdown {
		angled := byteAt(source, link.path.Start-1) == '<'
		if part == link.path {
			with = encodeDestination(with, angled, "#:")
		} else {
			with = encodeDestination(with, angled, "")
		}
	}
	switch link.yaml {
	case yamlEscaped:
		return Splice{link.Span, quoted(Apply(source, Splice{part, with}), text[link.Span.Start])}, nil
	case yamlSingle, yamlDouble:
		with = quoted(with, byte(link.yaml))
		with = with[1 : len(with)-1]
	}
	return Splice{part, with}, nil
}

// encodeDestination percent-encodes what a Markdown link cannot hold, and the
// bytes in also. Like Obsidian, it leaves other scripts readable.
func encodeDestination(address string, angled bool, also string) string {
	special := `%<>\|` + "`" + also
	if !angled {
		special += " "
		if _, end := linkDestination("."+strings.ReplaceAll(address, " ", "_"), 0); end != len(address)+1 {
			special += "()"
		}
	}
	if strings.Contains(address, ";") {
		special += "&"
	}
	var out strings.Builder
	for _, r := range address {
		if r < ' ' || r < unicode.MaxASCII && strings.ContainsRune(special, r) {
			fmt.Fprintf(&out, "%%%02X", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// FormatLink writes a new link to a path. A name that a wikilink cannot hold
// gets a Markdown link whatever the style.
func FormatLink(target, display string, embed, markdownStyle bool) string {
	bang := ""
	if embed {
		bang = "!"
	}
	if markdownStyle || !fitsWikilink(target) {
		if display == "" && !embed {
			display = strings.TrimSuffix(path.Base(target), ".md")
		}
		display = strings.NewReplacer("[", `\[`, "]", `\]`).Replace(display)
		return bang + "[" + display + "](" + encodeDestination(target, false, "#:") + ")"
	}
	if display != "" {
		display = "|" + display
	}
	return bang + "[[" + target + display + "]]"
}
