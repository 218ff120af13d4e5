package vault

import "context"

// AllPaths returns the visible files, sorted. It is for checking many paths at once,
// which would otherwise cost the CLI a call each.
func (v *View) AllPaths(ctx context.Context) ([]string, error) { return v.paths(ctx, sweepInterval) }

// AllPaths is View.AllPaths with the draft's changes made.
func (d *Draft) AllPaths(ctx context.Context) ([]string, error) {
	return d.finder().paths(ctx, sweepInterval)
}
