package cache

// Shed does nothing: Windows trims a working set by itself.
func (f *File) Shed() {}
