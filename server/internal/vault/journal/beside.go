package journal

// Key names the folder of the vault at root, for state that is kept beside its journal.
func Key(root string) string { return key(root) }

// MakePrivateFolder makes a folder for such state as the journal makes its own.
func MakePrivateFolder(dir string) error { return makePrivateFolder(dir) }
