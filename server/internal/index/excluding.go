package index

// Excluding returns the test of a path against a vault's "Excluded files" setting.
func Excluding(filters []string) func(path string) (bool, error) {
	e := newExclusion(filters)
	return e.covers
}
