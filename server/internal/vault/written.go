package vault

import (
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
)

// record notes what a change has done, for the next query.
func (c *catalog) record(changes []change) {
	c.writtenMu.Lock()
	defer c.writtenMu.Unlock()
	if c.written == nil {
		c.written = map[string]*writtenFile{}
	}
	for _, ch := range changes {
		if ch.From != "" {
			c.written[ch.From] = nil
		}
	}
	now := time.Now().UnixNano()
	for _, ch := range changes {
		if ch.To == "" || !c.guard.Visible(ch.To) {
			continue
		}
		next := &writtenFile{file: index.File{Path: ch.To, Size: ch.origin.Size, Modified: ch.origin.Modified, Created: ch.origin.Created, Stamp: unsure}}
		if ch.rewrites() {
			next.file.Size = int64(len(ch.after))
		}
		if ch.rewrites() || next.file.Modified == 0 {
			next.file.Modified = now
		}
		if next.file.Created == 0 {
			next.file.Created = now
		}
		if next.read = !index.HasText(ch.To); !next.read && int64(len(ch.after)) == next.file.Size {
			next.data, next.read = ch.after, true
		}
		c.written[ch.To] = next
	}
}

// distrust makes the next query sweep, after writes whose effect is not known in full.
func (c *catalog) distrust() {
	c.writtenMu.Lock()
	defer c.writtenMu.Unlock()
	if c.written == nil {
		c.written = map[string]*writtenFile{}
	}
	c.written[""] = new(writtenFile)
}

func (c *catalog) takeInWritten() {
	c.writtenMu.Lock()
	written := c.written
	c.written = nil
	c.writtenMu.Unlock()
	if written != nil {
		c.agreed = nil
	}
	for path, next := range written {
		switch {
		case next == nil:
			c.index.Remove(path)
		case next.read:
			c.put(next.file, next.data, nil)
		default:
			c.sweptAt = time.Time{}
		}
	}
}
