package catalog

import (
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Write is what one of our own changes has done to one file.
type Write struct {
	From, To  string      // From is "" for a new file, and To for an erased one
	Origin    store.Entry // the file as it was
	Rewritten bool        // its bytes have changed
	Data      []byte      // its bytes now, where they are known
}

type writtenFile struct {
	file index.File
	data []byte
	read bool
}

// Record notes what a change has done, for the next query.
func (c *Catalog) Record(writes []Write) {
	c.writtenMu.Lock()
	defer c.writtenMu.Unlock()
	if c.written == nil {
		c.written = map[string]*writtenFile{}
	}
	for _, write := range writes {
		if write.From != "" {
			c.written[write.From] = nil
		}
	}
	now := time.Now().UnixNano()
	for _, write := range writes {
		if write.To == "" || !c.guard.Visible(write.To) {
			continue
		}
		next := &writtenFile{file: index.File{
			Path: write.To, Size: write.Origin.Size,
			Modified: write.Origin.Modified, Created: write.Origin.Created, Stamp: index.Unsure,
		}}
		if write.Rewritten {
			next.file.Size = int64(len(write.Data))
		}
		if write.Rewritten || next.file.Modified == 0 {
			next.file.Modified = now
		}
		if next.file.Created == 0 {
			next.file.Created = now
		}
		atHand := int64(len(write.Data)) == next.file.Size && next.file.Size < largeBytes
		if next.read = !format.HasText(write.To); !next.read && atHand {
			next.data, next.read = write.Data, true
		}
		c.written[write.To] = next
	}
}

// Distrust makes the next query sweep, after writes whose effect is not known in full.
func (c *Catalog) Distrust() {
	c.writtenMu.Lock()
	defer c.writtenMu.Unlock()
	if c.written == nil {
		c.written = map[string]*writtenFile{}
	}
	c.written[""] = new(writtenFile)
}

func (c *Catalog) hasWritten() bool {
	c.writtenMu.Lock()
	defer c.writtenMu.Unlock()
	return c.written != nil
}

func (c *Catalog) takeInWritten() {
	c.writtenMu.Lock()
	written := c.written
	c.written = nil
	c.writtenMu.Unlock()
	if written == nil {
		return
	}
	c.agreed = nil
	batch := c.index.Batch()
	defer batch.Commit()
	for path, next := range written {
		switch {
		case next == nil:
			batch.Remove(path)
		case next.read:
			c.put(batch, next.file, next.data, nil)
		default:
			c.sweptAt = time.Time{}
		}
	}
}
