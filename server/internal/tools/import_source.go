package tools

// ImportOptions confine the import tools.
type ImportOptions struct {
	Roots     []string
	Private   []string // the server's own files, by absolute path
	MaxBytes  int64
	Collision string
}
