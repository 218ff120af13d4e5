//go:build unix

package disk

// Here no program can keep a file from another.

func mayPass(error) bool { return false }

func markInUse(err error) error { return err }
