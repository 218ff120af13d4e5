package text

import (
	"regexp"
	"sync"
)

// LazyRegexp compiles a fixed expression at its first use, so that a start does not pay for it.
func LazyRegexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
