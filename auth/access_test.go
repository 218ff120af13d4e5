package auth

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

const testIssuer = "https://team.example.com"

var testKeys = sync.OnceValue(func() map[string]*rsa.PrivateKey {
	keys := map[string]*rsa.PrivateKey{}
	for _, id := range []string{"old", "new"} {
		keys[id], _ = rsa.GenerateKey(rand.Reader, 2048)
	}
	return keys
})

// keyServer answers in place of the network, so that tests can use a fake clock.
type keyServer struct {
	serving atomic.Value // a key's id, "down", "slow" or "empty"
	fetches atomic.Int32
}

func (s *keyServer) RoundTrip(r *http.Request) (*http.Response, error) {
	s.fetches.Add(1)
	id, body := s.serving.Load().(string), `{"keys":[]}`
	if id == "down" || r.URL.String() != testIssuer+"/cdn-cgi/access/certs" {
		return nil, io.ErrUnexpectedEOF
	}
	if id == "slow" {
		time.Sleep(time.Second)
		id = "new"
	}
	if key := testKeys()[id]; key != nil {
		body = fmt.Sprintf(`{"keys":[{"kid":%q,"kty":"RSA","alg":"RS256","use":"sig","e":"AQAB","n":%q}],"public_certs":[]}`, id, base64.RawURLEncoding.EncodeToString(key.N.Bytes()))
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewBufferString(body))}, r.Context().Err()
}

func withAccess(t testing.TB, serving string, rules ...Rule) (*Authenticator, *keyServer) {
	a, err := New(Config{Access: Access{TeamDomain: " https://Team.example.com/", Audience: "aud", Identities: rules}})
	if err != nil {
		t.Fatal(err)
	}
	keys := &keyServer{}
	keys.serving.Store(serving)
	a.access.keys.client.Transport = keys
	return a, keys
}

// signed makes a user's assertion; a nil among the changes removes that claim.
func signed(keyID string, changes jwt.MapClaims) string {
	claims := jwt.MapClaims{"iss": testIssuer, "aud": []string{"aud"}, "exp": time.Now().Add(time.Hour).Unix(), "type": "app", "email": "ann@example.com"}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	token := jwt.NewWithClaims(jwt.SigningMethodRS256, claims)
	token.Header["kid"] = keyID
	text, _ := token.SignedString(testKeys()[keyID])
	return text
}

func present(ctx context.Context, a *Authenticator, assertion string) (Identity, error) {
	r := &http.Request{Header: http.Header{"Cf-Access-Jwt-Assertion": {assertion}, "Authorization": {"Bearer opaque"}}}
	return a.Authenticate(r.WithContext(ctx), "")
}

func admits(t *testing.T, a *Authenticator, keyID string) bool {
	_, err := present(t.Context(), a, signed(keyID, nil))
	return err == nil
}

func TestAccessIdentitiesAndProfiles(t *testing.T) {
	a, _ := withAccess(t, "old", Rule{"Kim@example.org", "owner"}, Rule{"*@example.com", "staff"}, Rule{"ann@example.com", "late"}, Rule{"abc.access", "robot"})
	for _, test := range []struct {
		claims jwt.MapClaims
		want   string
	}{
		{nil, "ann@example.com staff <nil>"},
		{jwt.MapClaims{"email": "KIM@Example.org"}, "kim@example.org owner <nil>"},
		{jwt.MapClaims{"email": nil, "sub": "", "common_name": "abc.access"}, "abc.access robot <nil>"},
		{jwt.MapClaims{"email": "\u212Aim@example.org"}, "not in http.access.identities"},
		{jwt.MapClaims{"email": "eve@notexample.com"}, "not in http.access.identities"},
		{jwt.MapClaims{"email": "eve@sub.example.com"}, "not in http.access.identities"},
		{jwt.MapClaims{"email": "eve@example.com.example.net"}, "not in http.access.identities"},
		{jwt.MapClaims{"email": nil, "common_name": "kim@example.org"}, "names no user"},
		{jwt.MapClaims{"email": nil}, "names no user"},
		{jwt.MapClaims{"type": "org"}, "names no user"},
		{jwt.MapClaims{"exp": nil}, "missing required claim"},
		{jwt.MapClaims{"aud": nil}, "missing required claim"},
		{jwt.MapClaims{"iss": testIssuer + "/"}, "invalid issuer"},
		{jwt.MapClaims{"exp": time.Now().Add(-2 * clockLeeway).Unix()}, "expired"},
	} {
		identity, err := present(t.Context(), a, signed("old", test.claims))
		if got := fmt.Sprintf("%s %s %v", identity.Name, identity.Profile, err); !strings.Contains(got, test.want) {
			t.Errorf("%v: %s", test.claims, got)
		}
	}
}

func TestKeysAreFoundWithin30SecondsOfTheServersReturn(t *testing.T) {
	testKeys()
	synctest.Test(t, func(t *testing.T) {
		a, keys := withAccess(t, "down")
		if a.FetchKeys(t.Context()) == nil {
			t.Error("the failed first fetch was swallowed")
		}
		assertion := signed("old", nil)
		for range 100 {
			if _, err := present(t.Context(), a, assertion); err == nil {
				t.Fatal("admitted with no keys")
			}
		}
		if n := keys.fetches.Load(); n > keyFetchBurst {
			t.Errorf("%d fetches", n)
		}
		keys.serving.Store("old")
		time.Sleep(30 * time.Second)
		if !admits(t, a, "old") {
			t.Error("still refused")
		}
	})
}

func TestKeysRotateAndOutliveAnOutage(t *testing.T) {
	testKeys()
	synctest.Test(t, func(t *testing.T) {
		a, keys := withAccess(t, "old")
		first, again := admits(t, a, "old"), admits(t, a, "old")
		if !first || !again || keys.fetches.Load() != 1 {
			t.Fatalf("%d fetches", keys.fetches.Load())
		}
		keys.serving.Store("new")
		if !admits(t, a, "new") || admits(t, a, "old") {
			t.Error("the rotation was missed")
		}
		for _, fault := range []string{"down", "empty"} {
			keys.serving.Store(fault)
			time.Sleep(2 * keyLifetime)
			if !admits(t, a, "new") {
				t.Errorf("a key server that is %s cost us the keys", fault)
			}
		}
		keys.serving.Store("old")
		time.Sleep(keyLifetime)
		if admits(t, a, "new") {
			t.Error("a withdrawn key still works")
		}
	})
}

func TestHangingUpDoesNotWasteARefresh(t *testing.T) {
	testKeys()
	synctest.Test(t, func(t *testing.T) {
		a, keys := withAccess(t, "slow")
		gone, hangUp := context.WithCancel(t.Context())
		hangUp()
		for range 10 {
			_, _ = present(gone, a, signed("old", nil))
		}
		if !admits(t, a, "new") || keys.fetches.Load() != 1 {
			t.Errorf("refused, or %d fetches", keys.fetches.Load())
		}
	})
}

func FuzzRefusalsNeverQuoteTheAssertion(f *testing.F) {
	for _, seed := range []string{"", "a.b.c", "eyJhbGciOiJub25lIn0.e30.", "eyJhbGciOiJSUzI1NiIsImtpZCI6InNlY3JldCJ9.e30.AA"} {
		f.Add(seed)
	}
	a, _ := withAccess(f, "old")
	f.Fuzz(func(t *testing.T, assertion string) {
		if identity, err := present(t.Context(), a, assertion); err == nil || identity.Name != "" || strings.ContainsAny(err.Error(), `":`) {
			t.Errorf("got %+v, %v", identity, err)
		}
	})
}
