package policy

import (
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// maxBuckets bounds a Limiter's memory however many callers appear.
const maxBuckets = 4096

// Limiter keeps a token bucket for each key. It is safe for concurrent use.
type Limiter struct {
	mu      sync.Mutex
	buckets map[string]*rate.Limiter
}

// NewLimiter returns a Limiter in which every key starts with a full budget.
func NewLimiter() *Limiter {
	return &Limiter{buckets: map[string]*rate.Limiter{}}
}

// Allow spends one request of key's budget, or says how long it is until one
// is available. A refusal costs nothing. A rate of zero allows nothing.
func (l *Limiter) Allow(key string, budget Rate) (retryAfter time.Duration, ok bool) {
	if budget.PerMinute <= 0 {
		return time.Minute, false
	}
	limit, burst := rate.Limit(budget.PerMinute)/60, max(budget.Burst, 1)

	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	bucket := l.buckets[key]
	switch {
	case bucket == nil:
		if len(l.buckets) >= maxBuckets {
			l.forget(now)
		}
		bucket = rate.NewLimiter(limit, burst)
		l.buckets[key] = bucket
	case bucket.Limit() != limit || bucket.Burst() != burst:
		bucket.SetLimitAt(now, limit)
		bucket.SetBurstAt(now, burst)
	}
	if bucket.AllowN(now, 1) {
		return 0, true
	}
	seconds := (1 - bucket.TokensAt(now)) / float64(limit)
	return time.Duration(seconds*float64(time.Second)) + 1, false
}

// forget drops the full buckets, which hold no information, or failing that
// the fullest, so that a crowd of new keys cannot refill an empty one.
func (l *Limiter) forget(now time.Time) {
	fullest, highest := "", -1.0
	for key, bucket := range l.buckets {
		level := bucket.TokensAt(now) / float64(bucket.Burst())
		if level > highest {
			fullest, highest = key, level
		}
		if level >= 1 {
			delete(l.buckets, key)
		}
	}
	delete(l.buckets, fullest)
}
