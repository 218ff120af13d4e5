package auth

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"slices"
)

// Confirm checks that the credential with which r was authenticated as identity
// has not been revoked since, as it can be while a body is on its way.
func (a *Authenticator) Confirm(r *http.Request, pathToken string, identity Identity) error {
	if a.access != nil {
		return nil // nothing on this side revokes an assertion
	}
	if !a.tokens.holds(identity.Name, tokenIn(r, pathToken)) {
		return errUnknownToken
	}
	return nil
}

// holds reports whether token is that of name at this moment.
func (s *tokenSet) holds(name, token string) bool {
	entry := s.named(name)
	if entry == nil {
		return false
	}
	offered := sha256.Sum256([]byte(token))
	sum, usable := s.current(entry)
	return usable && subtle.ConstantTimeCompare(sum[:], offered[:]) == 1
}

// Admits returns the profile that the caller of this name would have now, if it could still call.
func (a *Authenticator) Admits(name string) (profile string, admitted bool) {
	if a.access != nil {
		return a.access.profileOf(name)
	}
	entry := a.tokens.named(name)
	if entry == nil {
		return "", false
	}
	_, err := entry.digest()
	return entry.Profile, err == nil
}

// KeepKeys has a, which is not yet in use, go on with the Access keys that old
// has fetched, if the team is the same. Replacing old then needs no network.
func (a *Authenticator) KeepKeys(old *Authenticator) {
	if a.access != nil && old.access != nil && a.access.keys.url == old.access.keys.url {
		a.access.keys = old.access.keys
	}
}

func (s *tokenSet) named(name string) *tokenEntry {
	if s == nil {
		return nil
	}
	if i := slices.IndexFunc(s.entries, func(entry *tokenEntry) bool { return entry.Name == name }); i >= 0 {
		return s.entries[i]
	}
	return nil
}
