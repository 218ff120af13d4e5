package canvas

import "strings"

// ReplaceSubpaths passes the subpath of each file node whose file matches
// through replace. Every other byte stays, and so does a canvas that is not valid.
func ReplaceSubpaths(text string, matches func(file string) bool, replace func(subpath string) (string, error)) (string, error) {
	root, _ := readRoot(text)
	nodes, _ := root.get("nodes")
	var out strings.Builder
	done := 0
	for _, node := range nodes.members {
		field, ok := node.get("subpath")
		if !ok || field.kind != kindString || node.text("file") == "" || !matches(node.text("file")) {
			continue
		}
		old := unquote(field.raw)
		subpath, err := replace(old)
		if err != nil {
			return "", err
		}
		if subpath != old {
			out.WriteString(text[done:field.start] + Quote(subpath))
			done = field.end()
		}
	}
	return out.String() + text[done:], nil
}
