package vault

// Restricted reports whether the caller has path rules.
func (d *Draft) Restricted() bool { return d.view.guard.Restricted() }
