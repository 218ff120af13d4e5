//go:build unix

package store

// Here no program can keep a file from another.

func mayPass(error) bool { return false }

// MarkInUse gives ErrInUse for a file that another program holds.
func MarkInUse(err error) error { return err }
