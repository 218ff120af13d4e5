package journal

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"
	"time"
)

// Limits say when old changes are forgotten.
type Limits struct {
	MaxAge   time.Duration
	MaxBytes int64
}

// usage lets most writes skip measuring the folder.
type usage struct {
	bytes    int64
	measured time.Time
}

// pruneIfDue forgets changes that are too old or take too much room, but never
// the one just made. A failure only leaves the journal larger until the next try.
func (j *Journal) pruneIfDue(latest string) {
	j.usage.bytes += j.closedBytes
	if j.usage.bytes <= j.limits.MaxBytes && time.Since(j.usage.measured) < min(time.Minute, j.limits.MaxAge) {
		return
	}
	names, err := j.names()
	if err != nil {
		return
	}
	j.usage = usage{measured: time.Now()}
	var left []*share
	for _, name := range names {
		id, closed := strings.CutSuffix(name, entrySuffix) // what was set aside is the owner's to remove
		info, err := os.Stat(j.pathOf(id))
		switch {
		case !closed || err != nil:
		case time.Since(info.ModTime()) > j.limits.MaxAge && id != latest:
			_ = os.Remove(j.pathOf(id))
		default:
			left = append(left, &share{id: id, bytes: info.Size()})
			j.usage.bytes += info.Size()
		}
	}
	if j.usage.bytes > j.limits.MaxBytes {
		j.makeRoom(left, latest)
	}
}

// share is one entry's part of the journal.
type share struct {
	id, undoes string
	bytes      int64 // 0 once it is gone
	account    *account
}

// account is one caller's part.
type account struct {
	bytes   int64
	entries []*share // oldest first
}

// makeRoom has whichever caller uses most give up its oldest change, again and again.
func (j *Journal) makeRoom(entries []*share, latest string) {
	byCaller, byID := map[[2]string]*account{}, map[string]*share{}
	for _, s := range entries {
		entry := cmp.Or(j.header(s.id+entrySuffix), &Entry{})
		caller := [2]string{entry.Transport, entry.Caller}
		s.account, s.undoes = cmp.Or(byCaller[caller], &account{}), entry.Undoes
		s.account.bytes, s.account.entries = s.account.bytes+s.bytes, append(s.account.entries, s)
		byCaller[caller], byID[s.id] = s.account, s
	}
	accounts := slices.Collect(maps.Values(byCaller))
	// Stopping short of the limit leaves room for many writes before the next pruning.
	for j.usage.bytes > j.limits.MaxBytes/10*9 {
		most := slices.MaxFunc(accounts, func(a, b *account) int { return cmp.Compare(a.bytes, b.bytes) })
		if len(most.entries) == 0 || most.entries[0].id == latest {
			return // one large change must not push out those of others; it goes at the next write
		}
		// A change would pass for one in effect if it outlived its undo.
		for s := most.entries[0]; s != nil && s.bytes > 0; s = byID[s.undoes] {
			_ = os.Remove(j.pathOf(s.id))
			j.usage.bytes, s.account.bytes, s.bytes = j.usage.bytes-s.bytes, s.account.bytes-s.bytes, 0
		}
		most.entries = most.entries[1:]
	}
}
