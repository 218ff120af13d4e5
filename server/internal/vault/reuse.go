package vault

import (
	"path/filepath"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// ownFiles returns those of the server's files that lie in the vault at root, from there.
func ownFiles(root string, private []string) (own []string) {
	for _, path := range private {
		asLink := filepath.Join(store.RealPath(filepath.Dir(path)), filepath.Base(path))
		for _, spelling := range []string{store.RealPath(path), asLink} {
			if inside, ok := store.Below(root, spelling); ok {
				own = append(own, filepath.ToSlash(inside))
			}
		}
	}
	return slices.Compact(own)
}

// HidesOwn reports whether the vault hides just what it would with these as Options.Private.
func (v *Vault) HidesOwn(private []string) bool {
	return slices.Equal(v.private, ownFiles(v.Root, private))
}

// ForgetViews drops what View keeps for each set of rules, so that those of
// replaced settings do not pile up. It is made again when needed.
func (v *Vault) ForgetViews() {
	v.mu.Lock()
	defer v.mu.Unlock()
	clear(v.accesses)
}
