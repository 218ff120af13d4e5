package markdown

import (
	"fmt"
	"path"
	"strings"
	"unicode"
)

// Redirect returns the splices that give a link of text another path part,
// subpath or both. The link keeps its style and display text.
func Redirect(text string, link Link, target, subpath string) ([]Splice, error) {
	if !link.Markdown && target != link.Target && !fitsWikilink(target) {
		return nil, fmt.Errorf("a wikilink cannot point to %q; choose a name without # | [[ ]] or outer spaces", target)
	}
	source := text
	if link.yaml == yamlEscaped {
		value, ok := decodeScalar(link.Span.In(text))
		if !ok {
			return nil, fmt.Errorf("the YAML of the link to %q on line %d cannot be rewritten; put it on one line", link.Target, link.Line)
		}
		source = value
	}
	var splices []Splice
	if target != link.Target {
		splices = append(splices, Splice{link.path, link.encode(source, target, "#:")})
	}
	if subpath != link.Subpath {
		splices = append(splices, Splice{link.subpath, link.encode(source, subpath, "")})
	}
	if link.yaml == yamlEscaped && splices != nil {
		return []Splice{{link.Span, quoted(Apply(source, splices...), text[link.Span.Start])}}, nil
	}
	return splices, nil
}

func fitsWikilink(target string) bool {
	return !strings.ContainsAny(target, "#|\r\n") && !strings.Contains(target, "[[") &&
		!strings.Contains(target+"]", "]]") && target == strings.Trim(target, " \t")
}

// encode writes a part of the link, for the link's style and for any YAML quotes around it.
func (l Link) encode(source, part, special string) string {
	if l.Markdown {
		part = encodeDestination(part, byteAt(source, l.path.Start-1) == '<', special)
	}
	if l.yaml == yamlSingle || l.yaml == yamlDouble {
		part = quoted(part, byte(l.yaml))
		part = part[1 : len(part)-1]
	}
	return part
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
