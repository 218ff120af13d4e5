package policy

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"
)

func TestLimiterRefillsWhenItSaysAndRefusalsCostNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limiter, budget := NewLimiter(), Rate{PerMinute: 7, Burst: 3}
		allowed := 0
		var wait time.Duration
		for range 100 {
			var ok bool
			if wait, ok = limiter.Allow("a", budget); ok {
				allowed++
			}
		}
		if allowed != 3 || wait.Round(time.Millisecond) != (time.Minute/7).Round(time.Millisecond) {
			t.Errorf("allowed %d, then wait %v", allowed, wait)
		}
		if _, ok := limiter.Allow("b", budget); !ok {
			t.Error("one key spent another's budget")
		}
		time.Sleep(wait)
		if _, ok := limiter.Allow("a", budget); !ok {
			t.Error("still refused after the wait")
		}
	})
}

func TestLimiterAllowsNothingAtZero(t *testing.T) {
	if wait, ok := NewLimiter().Allow("a", Rate{}); ok || wait <= 0 {
		t.Errorf("got %v, %v", wait, ok)
	}
}

func TestLimiterStaysBoundedAndRemembersEmptyBuckets(t *testing.T) {
	limiter, budget := NewLimiter(), Rate{PerMinute: 1, Burst: 2}
	limiter.Allow("greedy", budget)
	limiter.Allow("greedy", budget)
	for n := range maxBuckets + 50 {
		limiter.Allow(strconv.Itoa(n), budget)
	}
	if _, ok := limiter.Allow("greedy", budget); ok || len(limiter.buckets) > maxBuckets {
		t.Errorf("allowed %v with %d buckets", ok, len(limiter.buckets))
	}
}
