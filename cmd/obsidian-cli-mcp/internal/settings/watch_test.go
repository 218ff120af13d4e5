package settings

import (
	"context"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

func TestWatchReportsAFileOnceItStandsStill(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.yaml")
	synctest.Test(t, func(t *testing.T) {
		save := func(text string) {
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		reports, asked := make(chan string, 10), make(chan os.Signal, 1)
		after := func(wait time.Duration, want ...string) {
			t.Helper()
			time.Sleep(wait)
			synctest.Wait()
			var got []string
			for len(reports) > 0 {
				got = append(got, <-reports)
			}
			wantEqual(t, "reports", got, want)
		}
		save("edited during the start")
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go Watch(ctx, path, []byte("loaded"), asked, func(text []byte, err error) {
			if err != nil {
				text = []byte("error")
			}
			reports <- string(text)
		})
		after(time.Second, "edited during the start")
		after(time.Minute)

		for _, part := range []string{"", "a", "ab", "abc"} {
			save(part)
			asked <- syscall.SIGHUP
			after(400 * time.Millisecond)
		}
		after(400*time.Millisecond, "abc")

		save("abc")
		after(time.Second)
		asked <- syscall.SIGHUP
		after(0, "abc")

		_ = os.Remove(path)
		after(time.Minute, "error")
		save("abc")
		after(time.Second, "abc")
	})
}

func TestAnEmptyFileIsNotReloaded(t *testing.T) {
	src := Sources{Getenv: func(string) string { return "" }}
	for _, text := range []string{"", " \r\n", "\ufeff", "# only a comment\n", "---\n", "{}", "paths:\n"} {
		_, err := Again(src, "settings.yaml", false, []byte(text))
		wantError(t, err, "empty")
	}
	_, err := Again(src, "settings.yaml", true, []byte("vault: Notes"))
	wantError(t, err, "cannot set vault")
}
