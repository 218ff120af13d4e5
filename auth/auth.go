// Package auth finds out who sent an HTTP request, from a capability token or
// from the assertion that Cloudflare Access adds. What that caller may do is
// not its business.
package auth

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"
)

// Config holds one kind of credential: Tokens or Access.
type Config struct {
	Tokens []Token
	Access Access
	// Logger hears of token files and keys that cannot be used; nil is silent.
	Logger *slog.Logger
}

// Identity is a caller whose credential has been checked.
type Identity struct {
	Name    string
	Profile string
}

// The text of a refusal is fixed, so that it can be logged.
var (
	errNoToken      = errors.New("no token")
	errUnknownToken = errors.New("unknown token")
	errNoAssertion  = errors.New("no Access assertion")
)

// Authenticator checks credentials. It is safe for concurrent use, and its
// zero value refuses everyone.
type Authenticator struct {
	tokens *tokenSet
	access *accessVerifier
}

// New refuses a Config that is empty, half filled or weak. It reads the token
// files but does not use the network.
func New(config Config) (*Authenticator, error) {
	logger := config.Logger
	if logger == nil {
		logger = slog.New(slog.DiscardHandler)
	}
	access := config.Access
	hasAccess := access.TeamDomain != "" || access.Audience != "" || len(access.Identities) > 0
	var (
		a   Authenticator
		err error
	)
	switch {
	case hasAccess && len(config.Tokens) > 0:
		err = errors.New("both http.access and a token are configured: with Cloudflare Access a valid assertion is always required " +
			"and a token never stands in for it; remove http.tokens and OBSIDIAN_MCP_TOKEN, or remove http.access")
	case hasAccess:
		a.access, err = newAccessVerifier(access, logger)
	case len(config.Tokens) > 0:
		a.tokens, err = newTokenSet(config.Tokens, logger)
	default:
		err = errors.New("no credentials are configured: set http.access for Cloudflare Access, or make a token with " +
			"`obsidian-cli-mcp token --out FILE` and list it in http.tokens (or set OBSIDIAN_MCP_TOKEN)")
	}
	if err != nil {
		return nil, err
	}
	return &a, nil
}

// Authenticate identifies the sender of r without reading its body. pathToken
// is the token in the URL, if any. An error never quotes the request; with
// one, the Identity has a Name only if a valid assertion was not admitted.
func (a *Authenticator) Authenticate(r *http.Request, pathToken string) (Identity, error) {
	if a.access != nil {
		// Under Managed OAuth, Authorization holds Cloudflare's own token.
		assertions := r.Header.Values("Cf-Access-Jwt-Assertion")
		if len(assertions) != 1 {
			return Identity{}, errNoAssertion
		}
		return a.access.identify(r.Context(), assertions[0])
	}
	token := tokenIn(r, pathToken)
	if token == "" || a.tokens == nil {
		return Identity{}, errNoToken
	}
	return a.tokens.identify(token)
}

func tokenIn(r *http.Request, pathToken string) string {
	if scheme, value, _ := strings.Cut(r.Header.Get("Authorization"), " "); pathToken == "" && strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(value)
	}
	return pathToken
}

// FetchKeys gets Access's signing keys ahead of the first request. A failure
// is not final: requests try again. With tokens it does nothing.
func (a *Authenticator) FetchKeys(ctx context.Context) error {
	if a.access == nil {
		return nil
	}
	return a.access.keys.refresh(ctx)
}
