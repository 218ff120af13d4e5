package cache

import "os"

// Shed does nothing: Windows trims a working set by itself.
func (f *File) Shed() {}

func versionOf(path string) (version, error) {
	info, err := os.Stat(path)
	if err != nil {
		return version{}, err
	}
	return version{size: info.Size(), modified: info.ModTime().UnixNano()}, nil
}
