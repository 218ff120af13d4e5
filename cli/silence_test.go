package cli

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestASilentVaultKeepsNobodyWaitingAndIsTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var back atomic.Bool
		ping := func(ctx context.Context) error {
			if back.Load() {
				time.Sleep(time.Second) // slower than any caller waits
				return nil
			}
			<-ctx.Done()
			return ErrTimeout
		}
		c := New(Options{})
		silence := c.Silence("a")
		if err := silence.Confirm(t.Context(), ping); !errors.Is(err, ErrTimeout) || c.Silence("b").Check(ping) != nil {
			t.Fatalf("got %v, or another vault fell silent too", err)
		}
		for range 60 {
			began := time.Now()
			if err := silence.Check(ping); !errors.Is(err, ErrTimeout) || time.Since(began) > retryGrace {
				t.Fatalf("got %v after %v", err, time.Since(began))
			}
			time.Sleep(time.Second)
		}
		back.Store(true)
		for began := time.Now(); silence.Check(ping) != nil; time.Sleep(time.Second) {
			if time.Since(began) > 30*time.Second {
				t.Fatal("it was not tried again")
			}
		}
	})
}
