package tools

// Traits are what the registry, the audit log and batches need to know of a
// tool. The zero value is an opt-in tool that any caller may be given.
type Traits struct {
	// Presets are those that have the tool, beside "extended", which has all.
	Presets Presets
	// Paths are the tool's arguments that name a file or folder, beside those
	// that do in every tool. Elsewhere a "to" or a "name" may be note text,
	// which is never logged.
	Paths []string
	// Alone is set if the tool changes the vault, but not by a plan that others can join.
	Alone bool
	// NeedsApp is set if the tool does its work in the running app.
	NeedsApp bool
	// Local is set if no remote caller may have the tool.
	Local bool
	// Named is set if a remote caller has the tool only where its profile names it.
	Named bool
	// Brief is set if the tool moves or rewrites much text that the caller did
	// not send. Its result has abridged diffs, and only the first commands.
	Brief bool
}

// Presets is a set of presets.
type Presets uint8

// The presets that hold only some tools.
const (
	Full Presets = 1 << iota
	SafeLocal
	ReadOnly
)

// UsualPaths are the arguments that name a file or folder in every tool that has them.
var UsualPaths = []string{"path", "folder", "otherPath", "notePath", "attachmentPath", "sourcePath", "template", "this"}

func (t *Tool) joinsBatch() bool { return !t.Hints.ReadOnly && !t.Alone && !t.NeedsApp }
