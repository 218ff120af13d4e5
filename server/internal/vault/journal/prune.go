package journal

import (
	"os"
	"path/filepath"
	"slices"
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

// headerBytes is a generous guess at a header's size per file.
const headerBytes = 600

// pruneIfDue forgets the oldest changes, but never the one just made. A failure
// only leaves the journal larger, and the next pruning tries again.
func (j *Journal) pruneIfDue(latest *Entry) {
	j.usage.bytes += latest.Size() + int64(max(1, len(latest.Files)))*headerBytes
	if j.usage.bytes <= j.limits.MaxBytes && time.Since(j.usage.measured) < min(time.Minute, j.limits.MaxAge) {
		return
	}
	files, err := j.closedFiles()
	if err != nil {
		return
	}
	j.usage = usage{measured: time.Now()}
	// Stopping short of the limit leaves room for many writes before the next pruning.
	room, full := j.limits.MaxBytes/10*9, false
	for _, file := range slices.Backward(files) {
		info, err := file.Info()
		if err != nil {
			continue
		}
		full = full || j.usage.bytes+info.Size() > room
		if (full || time.Since(info.ModTime()) > j.limits.MaxAge) && file.Name() != latest.ID+entrySuffix {
			_ = os.Remove(filepath.Join(j.dir, file.Name()))
		} else {
			j.usage.bytes += info.Size()
		}
	}
}
