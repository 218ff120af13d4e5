package store

import (
	"context"
	"os"
	"time"
)

// busyWait is how long another program may keep a file to itself. On Windows an
// editor, a virus scanner or a sync client often does so for a moment.
const busyWait = 2 * time.Second

// Patiently repeats try while it fails in a way that passes by itself. Each try
// must make its own checks, since whoever held the file may have changed it.
func Patiently(ctx context.Context, try func() error) error {
	giveUp := time.Now().Add(busyWait)
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, busyWait/8) {
		err := try()
		if !mayPass(err) || time.Now().After(giveUp) || ctx.Err() != nil {
			return MarkInUse(err)
		}
		time.Sleep(pause)
	}
}

// Rename is a patient os.Rename, for the server's own files, which scanners open too.
func Rename(from, to string) error {
	return Patiently(context.Background(), func() error { return os.Rename(from, to) })
}
