package format

import (
	"path"
	"strings"
)

// Stem returns a file's name without its folder, and without its extension if that is Known.
func Stem(file string) string {
	name := path.Base(file)
	if Known(name) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}
