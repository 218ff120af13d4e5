package index

// Text gives a note's text without its byte order mark.
func (v *View) Text(path string) string {
	if n := v.note(path); n != nil {
		return n.text
	}
	return ""
}

// Version differs whenever a file's bytes do, for as long as the process lives. It is 0 for no file.
func (v *View) Version(path string) uint64 {
	if e := v.ix.files[path]; e != nil && v.live.Has(e.id) {
		return (v.ix.compactions+1)<<32 | uint64(e.id)
	}
	return 0
}
