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
	return filled(&n.segment.slots(key)[n.place], derive)
}

// DerivedAt is Derived for a scan: it takes a file by its place in Paths, and looks nothing up.
func (v *View) DerivedAt(key any, derive func(path string) any) func(place int) any {
	order, slots := v.order(), make([][]atomic.Value, len(v.parts))
	for in, p := range v.parts {
		slots[in] = p.slots(key)
	}
	return func(place int) any {
		n := v.Note(order[place])
		return filled(&slots[v.owners[n.id/64]][n.place], func() any { return derive(n.Path()) })
	}
}

func filled(slot *atomic.Value, derive func() any) any {
	value := slot.Load()
	if value == nil {
		value = derive()
		slot.Store(value)
	}
	return value
}

func (s *segment) slots(key any) []atomic.Value {
	const mostKeys = 16 // more come only from settings that have since changed
	d := &s.derived
	slots, known := d.byKey.Load(key)
	if !known {
		if d.keys.Add(1)%mostKeys == 0 {
			d.byKey.Clear()
		}
		slots, _ = d.byKey.LoadOrStore(key, make([]atomic.Value, len(s.records)))
	}
	return slots.([]atomic.Value)
}
