package index

import "github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"

// minDeadCost spares a small index from compacting at every edit.
const minDeadCost = 1 << 16

// compactIfDue clears away dead notes once they cost half as much as the live
// ones. That bounds memory, and spreads a constant amount of work over each edit.
func (ix *Index) compactIfDue() {
	if ix.deadCost > ix.liveCost/2+minDeadCost {
		ix.compact()
	}
}

func (ix *Index) compact() {
	notes, sizes := ix.notes, ix.sizes
	ix.notes, ix.sizes, ix.live, ix.prose = nil, nil, nil, nil
	ids := make([]postings.ID, len(notes))
	for old, n := range notes {
		ids[old] = postings.None
		if n != nil {
			ids[old] = ix.number(n, sizes[old])
			ix.files[n.Path].id = ids[old]
		}
	}
	ix.words = ix.words.Renumbered(ids)
	ix.links = ix.links.renumbered(ids)
	ix.tags = ix.tags.renumbered(ids)
	ix.deadCost = 0
	ix.version++
	ix.compactions++
}

func (l lists) renumbered(ids []postings.ID) lists {
	fresh := lists{}
	for key, old := range l {
		if kept := surviving(old, ids); len(kept) > 0 {
			fresh[key] = kept
		}
	}
	return fresh
}

func (t tagTable) renumbered(ids []postings.ID) (fresh tagTable) {
	for _, tag := range t.all {
		for _, spelling := range tag.spellings {
			for _, id := range surviving(spelling.notes, ids) {
				fresh.add(spelledTag{tag.folded, spelling.text}, id)
			}
		}
	}
	return fresh
}

// surviving renumbers a list in place, without its dead notes.
func surviving(old, ids []postings.ID) []postings.ID {
	kept := old[:0]
	for _, id := range old {
		if ids[id] != postings.None {
			kept = append(kept, ids[id])
		}
	}
	return kept
}

// Compact clears away all dead notes now.
func (ix *Index) Compact() {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	ix.compact()
}
