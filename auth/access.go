package auth

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

const clockLeeway = 10 * time.Second

// Access identifies a Cloudflare Access application.
type Access struct {
	// TeamDomain is such as example.cloudflareaccess.com.
	TeamDomain string
	// Audience is the application's AUD tag.
	Audience string
	// Identities, unless empty, are the only callers admitted. The first match
	// gives the profile.
	Identities []Rule
}

// Rule admits the Access callers that match it.
type Rule struct {
	// Match is an email, *@domain, or a service token's client id.
	Match   string
	Profile string
}

var (
	errNoKeys      = errors.New("the Access keys could not be fetched")
	errUnknownKey  = errors.New("assertion signed by an unknown key")
	errNoCaller    = errors.New("assertion names no user or service token of this application")
	errNotAdmitted = errors.New("not in http.access.identities")
)

type accessVerifier struct {
	parser *jwt.Parser
	keys   *keySource
	rules  []Rule
}

type accessClaims struct {
	jwt.RegisteredClaims
	Type       string `json:"type"`
	Email      string `json:"email"`
	CommonName string `json:"common_name"`
}

func newAccessVerifier(access Access, logger *slog.Logger) (*accessVerifier, error) {
	// The parser skips the check of an empty issuer or audience.
	issuer, err := issuerOf(access.TeamDomain)
	if err != nil {
		return nil, err
	}
	audience := strings.TrimSpace(access.Audience)
	if audience == "" {
		return nil, errors.New("http.access.audience is missing: Access needs both teamDomain and audience; copy the application's AUD tag from the Cloudflare dashboard")
	}
	v := &accessVerifier{
		keys: newKeySource(issuer+"/cdn-cgi/access/certs", logger),
		parser: jwt.NewParser(
			jwt.WithValidMethods([]string{jwt.SigningMethodRS256.Alg()}),
			jwt.WithIssuer(issuer),
			jwt.WithAudience(audience),
			jwt.WithExpirationRequired(),
			jwt.WithLeeway(clockLeeway),
		),
	}
	for _, rule := range access.Identities {
		rule.Match = lowerASCII(strings.TrimSpace(rule.Match))
		if rest := strings.TrimPrefix(rule.Match, "*@"); rest == "" || rest[0] == '@' || strings.Contains(rest, "*") {
			return nil, fmt.Errorf("http.access.identities: match %q must be an email, *@domain, or a service token's client id", rule.Match)
		}
		v.rules = append(v.rules, rule)
	}
	return v, nil
}

func issuerOf(teamDomain string) (string, error) {
	host := strings.TrimSuffix(strings.TrimPrefix(lowerASCII(strings.TrimSpace(teamDomain)), "https://"), "/")
	if host == "" {
		return "", errors.New("http.access.teamDomain is missing: Access needs both teamDomain and audience; it looks like example.cloudflareaccess.com")
	}
	issuer := "https://" + host
	if parsed, err := url.Parse(issuer); err != nil || parsed.Host != host || !strings.ContainsAny(host, ".:") {
		return "", fmt.Errorf("http.access.teamDomain %q is not a host name: it looks like example.cloudflareaccess.com", teamDomain)
	}
	return issuer, nil
}

func (v *accessVerifier) identify(ctx context.Context, assertion string) (Identity, error) {
	var claims accessClaims
	_, err := v.parser.ParseWithClaims(assertion, &claims, func(token *jwt.Token) (any, error) {
		return v.keys.find(ctx, token)
	})
	if err != nil {
		return Identity{}, refusalFor(err)
	}
	// Only an email has an @, so a service cannot pass for a user.
	name := claims.Email
	if name == "" && !strings.Contains(claims.CommonName, "@") {
		name = claims.CommonName
	}
	if name == "" || claims.Type != "" && claims.Type != "app" {
		return Identity{}, errNoCaller
	}
	if claims.Email != "" {
		name = lowerASCII(name)
	}
	profile, admitted := v.profileOf(name)
	if !admitted {
		return Identity{Name: name}, errNotAdmitted
	}
	return Identity{Name: name, Profile: profile}, nil
}

func (v *accessVerifier) profileOf(name string) (profile string, admitted bool) {
	name = lowerASCII(name)
	for _, rule := range v.rules {
		if domain, anyone := strings.CutPrefix(rule.Match, "*"); name == rule.Match || anyone && strings.HasSuffix(name, domain) {
			return rule.Profile, true
		}
	}
	return "", len(v.rules) == 0
}

// refusalFor drops the parser's detail, which can quote the assertion.
func refusalFor(err error) error {
	for _, known := range []error{
		errNoKeys, errUnknownKey,
		jwt.ErrTokenExpired, jwt.ErrTokenNotValidYet, jwt.ErrTokenInvalidAudience, jwt.ErrTokenInvalidIssuer,
		jwt.ErrTokenRequiredClaimMissing, jwt.ErrTokenSignatureInvalid,
	} {
		if errors.Is(err, known) {
			return known
		}
	}
	return jwt.ErrTokenMalformed
}

// lowerASCII leaves other letters alone: Unicode folding would let the Kelvin
// sign match someone's k.
func lowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}
