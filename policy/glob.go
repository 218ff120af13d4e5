package policy

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const (
	anyDepth        = "**"
	maxAlternatives = 1024
)

var bracket = regexp.MustCompile(`\[[!^]?\]?[^\]]*\]`)

// glob is a pattern without braces, cut at its slashes. Each segment meets one
// name alone: on a whole path, doublestar lets a bracket such as [!x] match "/".
type glob []string

// compileGlobs returns one glob for each choice among the braces of text.
func compileGlobs(text string) ([]glob, error) {
	if !doublestar.ValidatePattern(text) || strings.Count(maskBrackets(text), "/") != strings.Count(text, "/") {
		return nil, errors.New("is not a valid glob; close its bracket, or write ? in the bracket's place")
	}
	var globs []glob
	for pending := []string{text}; len(pending) > 0; pending = pending[1:] {
		if expanded := expandInnermost(pending[0]); expanded != nil {
			pending = append(pending, expanded...)
		} else if segments := strings.FieldsFunc(pending[0], func(r rune) bool { return r == '/' }); len(segments) > 0 {
			globs = append(globs, segments)
		}
		if len(globs)+len(pending)-1 > maxAlternatives {
			return nil, fmt.Errorf("has over %d alternatives in its braces; write it as several rules", maxAlternatives)
		}
	}
	return globs, nil
}

// expandInnermost writes out one pair of braces. It returns nil if there is none.
func expandInnermost(text string) []string {
	masked := maskBrackets(text)
	end := strings.IndexByte(masked, '}')
	start := strings.LastIndexByte(masked[:end+1], '{')
	if start < 0 {
		return nil
	}
	var expanded []string
	at := start + 1
	for choice := range strings.SplitSeq(masked[at:end], ",") {
		expanded = append(expanded, text[:start]+text[at:at+len(choice)]+text[end+1:])
		at += len(choice) + 1
	}
	return expanded
}

// maskBrackets blanks every bracket and keeps the offsets of the rest.
func maskBrackets(text string) string {
	return bracket.ReplaceAllStringFunc(text, func(class string) string { return strings.Repeat(" ", len(class)) })
}

// covers reports whether the glob matches these names or their beginning.
func (g glob) covers(names []string) bool {
	free := slices.Index(g, anyDepth)
	if free < 0 {
		return g.begins(names)
	}
	if !g[:free].begins(names) {
		return false
	}
	rest, names := g[free+1:], names[free:]
	run := rest
	if next := slices.Index(rest, anyDepth); next >= 0 {
		run = rest[:next]
	}
	// The first place where the next run fits leaves the most for what follows.
	for skipped := range len(names) + 1 {
		if run.begins(names[skipped:]) {
			return rest.covers(names[skipped:])
		}
	}
	return false
}

// below reports whether the glob could match something inside the folder with these names.
func (g glob) below(names []string) bool {
	if free := slices.Index(g, anyDepth); free >= 0 && free <= len(names) {
		return g[:free].begins(names)
	}
	return len(g) > len(names) && g[:len(names)].begins(names)
}

func (g glob) begins(names []string) bool {
	return len(g) <= len(names) && slices.EqualFunc(g, names[:len(g)], doublestar.MatchUnvalidated)
}
