package markdown

import "strings"

// ScanOutline is Scan for a reader of the aliases and headings alone, who needs them
// only if wanted accepts a part of the text where one may stand. Otherwise it gives nil.
func ScanOutline(text string, wanted func(part string) bool) *Doc {
	yaml, body, _ := findFrontmatter(text)
	// An escape can spell any word.
	if strings.Contains(yaml.In(text), `\`) || wanted(yaml.In(text)) {
		return scanBlocks(text)
	}
	for start, paragraph := body, body; start < len(text); {
		end, next := lineEnd(text, start)
		line := text[skip(text[:end], start, isBlank):end]
		switch {
		case line == "":
			paragraph = next
		case line[0] == '#' && wanted(line):
			return scanBlocks(text)
		case (line[0] == '=' || line[0] == '-') && isRun(line, 1):
			if wanted(text[paragraph:start]) {
				return scanBlocks(text)
			}
			paragraph = start
		}
		start = next
	}
	return nil
}
