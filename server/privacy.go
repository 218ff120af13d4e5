package server

import "github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/doctor"

// PrivacyCheck returns a warning if the vault at root lies in a folder that
// macOS keeps from program, when a client or launchd starts that.
func PrivacyCheck(root, program string) (check Check, guarded bool) {
	found, guarded := doctor.Privacy(root, program)
	return Check(found), guarded
}
