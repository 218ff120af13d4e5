package jsregexp

import (
	"slices"
	"strings"
)

// Linear reports whether re runs in linear time, having no lookaround or backreference.
func (re *Regexp) Linear() bool { return re.linear != nil }

// Groups is the number of capturing groups.
func (re *Regexp) Groups() int {
	if re.linear != nil {
		return re.linear.NumSubexp()
	}
	return len(re.backtrack.GetGroupNumbers()) - 1
}

// FindAll returns at most n matches, each as the start and end of the match
// and then of each group, or -1 for a group that took no part. The time limit on
// backtracking holds for each match, so between is called after each.
func (re *Regexp) FindAll(s string, n int, between func()) ([][]int, error) {
	if re.linear != nil {
		return re.linear.FindAllStringSubmatchIndex(s, n), nil
	}
	var matches [][]int
	found, err := re.backtrack.FindStringMatch(s)
	for ; found != nil; found, err = re.backtrack.FindNextMatch(found) {
		match := slices.Repeat([]int{-1}, 2*found.GroupCount())
		for i, group := range found.Groups() {
			if len(group.Captures) > 0 {
				start, length := group.ByteRange()
				match[2*i], match[2*i+1] = start, start+length
			}
		}
		if matches = append(matches, match); len(matches) == n {
			break
		}
		between()
	}
	if err != nil {
		return nil, ErrBacktracking // err itself quotes the text
	}
	return matches, nil
}

// Substitute expands the start of a replacement for one match in s: $1 to $99,
// $<name>, $&, $$, or else one plain byte. size is how much of with it stands for.
func (re *Regexp) Substitute(with, s string, match []int) (piece string, size int) {
	if with[0] != '$' || len(with) == 1 {
		return with[:1], 1
	}
	group, size, groups := -1, 2, len(match)/2-1
	switch first := int(with[1] - '0'); {
	case with[1] == '$':
		return "$", 2
	case with[1] == '&':
		group = 0
	case with[1] == '<':
		if name, _, closed := strings.Cut(with[2:min(len(with), 66)], ">"); closed {
			group, size = re.groupNamed(name), len(name)+3
		}
	case first > 9:
	case len(with) > 2 && with[2]-'0' <= 9 && first*10+int(with[2]-'0') <= groups:
		group, size = first*10+int(with[2]-'0'), 3
	case first > 0 && first <= groups:
		group = first
	}
	switch {
	case group < 0 || group > groups:
		return "$", 1
	case match[2*group] < 0:
		return "", size
	}
	return s[match[2*group]:match[2*group+1]], size
}

func (re *Regexp) groupNamed(name string) int {
	if re.linear != nil {
		return re.linear.SubexpIndex(name)
	}
	return re.backtrack.GroupNumberFromName(name)
}
