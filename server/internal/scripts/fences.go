package scripts

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

const (
	usualKeyword = "dataviewjs"
	usualPrefix  = "$="
	// margin is what quotes and lists put before a line.
	margin = " \t\r\n>"
)

func (s Syntax) keywords() []string {
	return []string{usualKeyword, strings.ToLower(cmp.Or(s.Keyword, usualKeyword))}
}

func (s Syntax) prefixes() []string {
	return slices.Compact([]string{usualPrefix, cmp.Or(s.InlinePrefix, usualPrefix)})
}

func (s Syntax) opensInline(code string) bool {
	code = strings.TrimLeft(code, margin+"\u00a0\ufeff")
	return slices.ContainsFunc(s.prefixes(), func(prefix string) bool { return strings.HasPrefix(code, prefix) })
}

// blocks takes every fence that has a language, or whose text opens like an
// inline script, for the start of a block, whatever seems to be open around it.
func (s Syntax) blocks(note string) (found []Script) {
	if !strings.Contains(note, "```") && !strings.Contains(note, "~~~") {
		return nil
	}
	var searched int // how far a block of Tasks was read, which one within it need not be again
	for at := 0; at < len(note); {
		start := at
		line, _, _ := strings.Cut(note[at:], "\n")
		at = min(at+len(line)+1, len(note))
		fence, language := fenceOf(line)
		switch {
		case fence == "":
		case slices.Contains(s.keywords(), language), s.opensInline(note[at:]):
			at += blockLength(note[at:], fence)
			found = append(found, Script{Dataview, strings.TrimSpace(note[start:at])})
		case language == "tasks" && at >= searched:
			searched = at + blockLength(note[at:], fence)
			found = append(found, taskFunctions(note[at:searched])...)
		}
	}
	if searched > 0 { // a note's properties can add instructions to its blocks
		if _, instructions, has := strings.Cut(note, "TQ_extra_instructions"); has {
			instructions, _, _ = strings.Cut(instructions, "\n---")
			found = append(found, taskFunctions(instructions)...)
		}
	}
	return found
}

func fenceOf(line string) (fence, language string) {
	start := strings.IndexAny(line, "`~")
	if start < 0 {
		return "", ""
	}
	info := strings.TrimLeft(line[start:], line[start:start+1])
	if fence = line[start : len(line)-len(info)]; len(fence) < len("```") {
		return "", ""
	}
	if words := strings.Fields(info); len(words) > 0 {
		language = strings.ToLower(words[0])
	}
	return fence, language
}

// blockLength measures a block from after its first line to the end of its last.
func blockLength(text, fence string) (length int) {
	for line := range strings.Lines(text) {
		length += len(line)
		if bare := strings.Trim(line, margin); strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == "" {
			break
		}
	}
	return length
}

var (
	continuation = regexp.MustCompile(`\\[ \t]*\r?\n[ \t>]*`)
	comment      = regexp.MustCompile(`\{\{!.*?\}\}`)
	// A placeholder is an expression too. The usual ones call nothing but property('name').
	propertyCall = regexp.MustCompile(`query\.file\.(?:has)?[pP]roperty\('[^'\\]*'\)`)
	taskCode     = regexp.MustCompile("(?im)^.*(?:\\bby\\s+function\\b|\\{\\{[^}\\n]*[(`]).*$")
)

func taskFunctions(instructions string) (found []Script) {
	instructions = comment.ReplaceAllString(continuation.ReplaceAllString(instructions, " "), "")
	for _, line := range taskCode.FindAllString(propertyCall.ReplaceAllString(instructions, "property"), -1) {
		found = append(found, Script{Tasks, strings.Trim(line, margin)})
	}
	return found
}

// inline finds code spans and indented code that open with the prefix.
func (s Syntax) inline(note string) (found []Script) {
	for _, prefix := range s.prefixes() {
		for at := 0; ; {
			next := strings.Index(note[at:], prefix)
			if next < 0 {
				break
			}
			start := at + next
			before := strings.TrimRight(note[:start], margin+"\u00a0\ufeff")
			gap := note[len(before):start]
			ticks := before[len(strings.TrimRight(before, "`")):]
			indented := strings.HasSuffix(gap, "\t") || strings.HasSuffix(gap, "    ")

			closer := "\n\n"
			switch at = start + len(prefix); {
			case ticks != "" && strings.Count(gap, "\n") < 2:
				closer = ticks
			case !indented || before != "" && !strings.Contains(gap, "\n"):
				continue
			}
			code, _, closed := strings.Cut(note[at:], closer)
			if closed || ticks == "" {
				found, at = append(found, Script{Dataview, strings.TrimSpace(prefix + code)}), at+len(code)
			}
		}
	}
	return found
}
