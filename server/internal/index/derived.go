package index

import (
	"sync"
	"sync/atomic"
)

// derivations is what callers have made of a segment's notes. It goes when the segment does.
type derivations struct {
	byKey sync.Map // of []atomic.Value, one for each note
	keys  atomic.Int32
}

// Derived returns what derive gave for this version of a file, calling it if need be; two
// queries may both do so. key holds whatever else the result depends on, and fixes its type.
// All callers share the result, so it must not depend on which other files exist.
func (v *View) Derived(path string, key any, derive func() any) any {
	n, found := v.Lookup(path)
	if !found {
		return derive()
	}
	slot := &n.segment.derived.slots(key, len(n.segment.records))[n.place]
	value := slot.Load()
	if value == nil {
		value = derive()
		slot.Store(value)
	}
	return value
}

func (d *derivations) slots(key any, notes int) []atomic.Value {
	const mostKeys = 16 // more come only from settings that have since changed
	slots, known := d.byKey.Load(key)
	if !known {
		if d.keys.Add(1)%mostKeys == 0 {
			d.byKey.Clear()
		}
		slots, _ = d.byKey.LoadOrStore(key, make([]atomic.Value, notes))
	}
	return slots.([]atomic.Value)
}
