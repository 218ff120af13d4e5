package auth

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/MicahParks/keyfunc/v3"
	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"
)

const (
	keyLifetime     = time.Hour
	keyRetry        = time.Minute // while old keys stand in for a failed refresh
	keyFetchTimeout = 5 * time.Second
	keyFetchEvery   = 5 * time.Second
	keyFetchBurst   = 3
	maxKeySetBytes  = 1 << 20
)

// keySource keeps Access's signing keys, and fetches them when a request needs
// it. keyfunc's own fetcher hides a failed first fetch, and runs under the
// request's context, so a stranger who hangs up could waste every refresh.
type keySource struct {
	url     string
	client  *http.Client
	logger  *slog.Logger
	budget  *rate.Limiter
	fetches singleflight.Group
	current atomic.Pointer[keySet]
	failing atomic.Bool
}

type keySet struct {
	keyfunc.Keyfunc
	staleAt time.Time
}

func newKeySource(url string, logger *slog.Logger) *keySource {
	return &keySource{
		url:    url,
		logger: logger,
		budget: rate.NewLimiter(rate.Every(keyFetchEvery), keyFetchBurst),
		client: &http.Client{
			Timeout:       keyFetchTimeout,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
}

func (s *keySource) find(ctx context.Context, token *jwt.Token) (any, error) {
	if keys := s.current.Load(); keys != nil && time.Now().Before(keys.staleAt) {
		if key, err := keys.KeyfuncCtx(ctx)(token); err == nil {
			return key, nil
		}
	}
	// A failure has been logged, and leaves the old keys in place.
	_ = s.refresh(ctx)
	keys := s.current.Load()
	if keys == nil {
		return nil, errNoKeys
	}
	key, err := keys.KeyfuncCtx(ctx)(token)
	if err != nil {
		return nil, errUnknownKey
	}
	return key, nil
}

// refresh joins the fetch that is under way, or starts one if the budget allows.
func (s *keySource) refresh(ctx context.Context) error {
	select {
	case result := <-s.fetches.DoChan("", func() (any, error) { return nil, s.replace() }):
		return result.Err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *keySource) replace() error {
	if !s.budget.Allow() {
		return errors.New("the Access keys were asked for a moment ago; try again in a few seconds")
	}
	// Round drops the monotonic clock, which stands still while a laptop sleeps.
	now := time.Now().Round(0)
	keys, err := s.fetch()
	wasFailing := s.failing.Swap(err != nil)
	if err == nil {
		s.current.Store(&keySet{keys, now.Add(keyLifetime)})
		if wasFailing {
			s.logger.Info("fetched the Access keys")
		}
		return nil
	}
	if old := s.current.Load(); old != nil {
		s.current.Store(&keySet{old.Keyfunc, now.Add(keyRetry)})
	}
	if !wasFailing {
		s.logger.Warn("cannot fetch the Access keys; requests will try again", "url", s.url, "error", err)
	}
	return fmt.Errorf("fetch the Access keys from %s: %w", s.url, err)
}

func (s *keySource) fetch() (keyfunc.Keyfunc, error) {
	response, err := s.client.Get(s.url)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the answer was status %d", response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxKeySetBytes))
	if err != nil {
		return nil, err
	}
	keys, err := keyfunc.NewJWKSetJSON(body)
	if err != nil {
		return nil, err
	}
	if all, err := keys.VerificationKeySet(context.Background()); err != nil || len(all.Keys) == 0 {
		return nil, errors.New("the answer holds no keys")
	}
	return keys, nil
}
