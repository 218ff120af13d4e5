package settings

import (
	"bytes"
	"context"
	"errors"
	"os"
	"time"
)

const (
	watchInterval = 125 * time.Millisecond
	// settleTime is how long a file must stand still to count as saved.
	settleTime = 500 * time.Millisecond
)

// snapshot is a settings file at one moment.
type snapshot struct {
	text     []byte
	modified time.Time
	err      error
}

func snapshotOf(path string) snapshot {
	if path == "" {
		return snapshot{err: errors.New("the server was started without a settings file")}
	}
	var seen snapshot
	if info, err := os.Stat(path); err == nil {
		seen.modified = info.ModTime()
	}
	seen.text, seen.err = readFile(path, true) // a pipe cannot be read twice
	return seen
}

func (s snapshot) sameText(other snapshot) bool {
	return bytes.Equal(s.text, other.text) && (s.err == nil) == (other.err == nil)
}

// Watch calls changed with the text of the file at path, or the reason why there
// is none, whenever that differs from the last (at first, loaded) or a signal
// asks. Either way it waits for the file to stand still, since the first half
// of a file may allow more than the whole. It returns when ctx ends.
//
// It reads the file each time. That is cheap, and holds for every way in which
// editors save, through links too.
func Watch(ctx context.Context, path string, loaded []byte, asked <-chan os.Signal, changed func(text []byte, err error)) {
	latest, since := snapshotOf(path), time.Now()
	reported, forced := snapshot{text: loaded}, false
	if info, err := os.Stat(path); path == "" || err == nil && !info.Mode().IsRegular() {
		reported = latest
	}
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-asked:
			forced = true
		case <-ticker.C:
		}
		if seen := snapshotOf(path); !seen.sameText(latest) || !seen.modified.Equal(latest.modified) {
			latest, since = seen, time.Now()
		}
		if time.Since(since) >= settleTime && (forced || !latest.sameText(reported)) {
			reported, forced = latest, false
			changed(latest.text, latest.err)
		}
	}
}

// Again is Load for a file that was loaded before and now holds text. It refuses
// an empty one, which would mean the defaults and is more likely half saved.
func Again(src Sources, path string, untrusted bool, text []byte) (Settings, error) {
	if values, err := (parser{}).Unmarshal(text); err == nil && len(values) == 0 {
		return Settings{}, errors.New("the file is empty; restart the server if you mean it to have the defaults")
	}
	return load(src, func(s *Settings) error {
		s.Path, s.Untrusted, s.Text = path, untrusted, text
		return nil
	})
}
