package query

import (
	"sync"
	"time"
)

// Cache holds what the languages derive from the notes of one vault. The zero value is
// ready, and is safe for concurrent use.
//
// It is not told of deletions. Instead, whenever it has doubled, it forgets what
// nothing has asked for in an hour.
type Cache struct {
	mu      sync.Mutex
	entries map[cacheKey]*cacheEntry
	sweepAt int
}

type cacheKey struct {
	path string
	key  any
}

type cacheEntry struct {
	version uint64
	value   any
	used    time.Time
}

// Get returns what derive gave for this version of a file, calling it if need be.
// derive runs without the lock, so two queries may both call it.
func (c *Cache) Get(path string, key any, version uint64, derive func() any) any {
	if value, found := c.find(cacheKey{path, key}, version); found {
		return value
	}
	value := derive()
	c.put(cacheKey{path, key}, &cacheEntry{version: version, value: value, used: time.Now()})
	return value
}

func (c *Cache) find(key cacheKey, version uint64) (value any, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := c.entries[key]
	if entry == nil || entry.version != version {
		return nil, false
	}
	entry.used = time.Now()
	return entry.value, true
}

func (c *Cache) put(key cacheKey, entry *cacheEntry) {
	const leastSweep = 1024
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[cacheKey]*cacheEntry{}
	}
	if len(c.entries) >= c.sweepAt {
		for key, entry := range c.entries {
			if time.Since(entry.used) > time.Hour {
				delete(c.entries, key)
			}
		}
		c.sweepAt = max(leastSweep, 2*len(c.entries))
	}
	c.entries[key] = entry
}
