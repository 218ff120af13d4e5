package vault

import (
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// acceptTouch makes what a plugin did to a file, as we wrote it, part of the change.
// The revision that is reported then holds, and an undo or a rollback knows the file for ours.
func (p *pending) acceptTouch(change int, data []byte) {
	ch, file := &p.changes[change], &p.entry.Files[change]
	if p.outcome.Path == ch.To && p.outcome.Revision == store.Revision(ch.After) {
		p.outcome.Revision = store.Revision(store.Hash(data))
	}
	ch.After, ch.Data = store.Hash(data), data
	file.After = ch.After
	file.SetResult(data)
	p.touched = append(p.touched, ch.To)
}

// recordTouches brings the open journal entry up to date with them.
func (p *pending) recordTouches() error {
	if len(p.touched) == 0 {
		return nil
	}
	p.Warn("Obsidian or a plugin changed these files as they were saved, which the diff does not show; "+
		"read them again before editing by line: %s", text.Some(p.touched))
	return p.view.vault.journal.Amend(p.entry)
}
