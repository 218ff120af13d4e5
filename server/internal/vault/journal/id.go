package journal

import (
	"crypto/rand"
	"os"
	"slices"
	"strings"
	"time"
)

// An id is a time and four random characters. The time is the clock's, unless
// that has been set back: then it is just after the newest entry's.
const idTime = "20060102-150405.000000"

// newest spares most writes from listing the folder.
type newest struct {
	id     time.Time
	folder time.Time // when the folder had last changed, once that entry was in it
}

func (j *Journal) nextID(now time.Time) (string, error) {
	now = now.UTC().Truncate(time.Microsecond)
	last := j.newest.id
	// Two changes of a folder can bear one time, which matters only if the clock is behind.
	if info, err := os.Stat(j.dir); err != nil || !info.ModTime().Equal(j.newest.folder) || !now.After(last) {
		names, err := j.names()
		if err != nil {
			return "", err
		}
		for _, name := range slices.Backward(names) {
			if last = timeOf(name); !last.IsZero() {
				break
			}
		}
	}
	if !now.After(last) {
		now = last.Add(time.Microsecond)
	}
	return strings.Replace(now.Format(idTime), ".", "-", 1) + "-" + strings.ToLower(rand.Text()[:4]), nil
}

func (j *Journal) noteNewest(id string) {
	if info, err := os.Stat(j.dir); err == nil {
		j.newest = newest{id: timeOf(id), folder: info.ModTime()}
	}
}

// timeOf returns the time in an id, or the zero time.
func timeOf(id string) time.Time {
	if len(id) < len(idTime) {
		return time.Time{}
	}
	dot := strings.IndexByte(idTime, '.')
	parsed, _ := time.Parse(idTime, id[:dot]+"."+id[dot+1:len(idTime)])
	return parsed
}

func validID(id string) bool {
	return id != "" && len(id) <= 64 && strings.Trim(id, "-0123456789abcdefghijklmnopqrstuvwxyz") == ""
}
