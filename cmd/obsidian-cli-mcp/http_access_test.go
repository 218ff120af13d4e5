package main

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// accessEdge stands in for Cloudflare: a key server over TLS, and a reverse
// proxy that sends what cloudflared does.
type accessEdge struct {
	*httpProcess
	issuer    string
	tunnel    string
	published atomic.Pointer[signingKey] // nil while the key server is down
}

type signingKey struct {
	id string
	*rsa.PrivateKey
}

func newSigningKey(t *testing.T, id string) *signingKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	return &signingKey{id, key}
}

func startAccessEdge(t *testing.T, key *signingKey) *accessEdge {
	if runtime.GOOS != "linux" {
		t.Skip("this system does not take its trust roots from SSL_CERT_FILE")
	}
	edge := &accessEdge{}
	edge.published.Store(key)
	keyServer := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := edge.published.Load()
		if key == nil || r.URL.Path != "/cdn-cgi/access/certs" {
			panic(http.ErrAbortHandler)
		}
		fmt.Fprintf(w, `{"keys":[{"kid":%q,"kty":"RSA","alg":"RS256","use":"sig","e":"AQAB","n":%q}]}`, key.id, base64.RawURLEncoding.EncodeToString(key.N.Bytes()))
	}))
	t.Cleanup(keyServer.Close)
	edge.issuer = keyServer.URL

	site := newHTTPSite(t, fmt.Sprintf(`
http:
  allowedHosts: [mcp.example.com]
  access:
    teamDomain: %q
    audience: our-tag
    identities: [{match: "*@example.com"}, {match: robot.access, profile: guest}]
profiles:
  guest: {paths: {allow: [Public]}}
`, keyServer.Listener.Addr()))
	site.write("roots.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: keyServer.Certificate().Raw})))
	edge.httpProcess = site.start("SSL_CERT_FILE=" + site.path("roots.pem"))

	origin, _ := url.Parse(edge.url)
	tunnel := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(origin)
		r.Out.Host = "mcp.example.com"
		r.Out.Header.Set("Cf-Connecting-Ip", "203.0.113.7")
		r.Out.Header.Set("Cf-Ray", "0123456789abcdef-AMS")
		r.Out.Header.Set("X-Forwarded-For", "203.0.113.7")
		r.Out.Header.Set("X-Forwarded-Proto", "https")
		r.Out.Header.Set("Authorization", "Bearer oauth:opaque")
	}})
	t.Cleanup(tunnel.Close)
	edge.tunnel = tunnel.URL
	return edge
}

// assertion is a user's; a nil among the changes removes that claim.
func (e *accessEdge) assertion(method jwt.SigningMethod, keyID string, key any, changes jwt.MapClaims) string {
	now := time.Now().Unix()
	claims := jwt.MapClaims{"iss": e.issuer, "aud": []string{"our-tag"}, "exp": now + 600, "iat": now, "nbf": now, "type": "app", "sub": "1", "email": "kim@example.com"}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	token := jwt.NewWithClaims(method, claims)
	token.Header["kid"] = keyID
	text, err := token.SignedString(key)
	if err != nil {
		e.t.Fatal(err)
	}
	return text
}

func (e *accessEdge) signed(key *signingKey, changes jwt.MapClaims) string {
	return e.assertion(jwt.SigningMethodRS256, key.id, key.PrivateKey, changes)
}

func (e *accessEdge) readNote(assertion, path string) httpAnswer {
	return e.post(e.tunnel+"/mcp", "tools/call", fmt.Sprintf(`{"name":"note_read","arguments":{"path":%q}}`, path), "Cf-Access-Jwt-Assertion", assertion)
}

func (e *accessEdge) awaitKey(key *signingKey) {
	e.published.Store(key)
	for began := time.Now(); !e.readNote(e.signed(key, nil), "Diary").succeeded(); time.Sleep(200 * time.Millisecond) {
		if time.Since(began) > 30*time.Second {
			e.t.Fatalf("key %s was not picked up", key.id)
		}
	}
}

func TestAccessThroughATunnel(t *testing.T) {
	t.Parallel()
	key, next := newSigningKey(t, "first"), newSigningKey(t, "next")
	edge := startAccessEdge(t, key)
	user := edge.signed(key, nil)
	service := edge.signed(key, jwt.MapClaims{"sub": "", "email": nil, "nbf": nil, "common_name": "robot.access"})
	if !edge.readNote(user, "Diary").succeeded() || !edge.readNote(service, "Public/Plan").succeeded() || edge.readNote(service, "Diary").succeeded() {
		t.Errorf("the user got %+v, and the service %+v", edge.readNote(user, "Diary"), edge.readNote(service, "Diary"))
	}

	now := time.Now().Unix()
	refused := map[string]string{
		"expired":        edge.signed(key, jwt.MapClaims{"exp": now - 60}),
		"not yet valid":  edge.signed(key, jwt.MapClaims{"nbf": now + 300}),
		"wrong audience": edge.signed(key, jwt.MapClaims{"aud": []string{"their-tag"}}),
		"wrong issuer":   edge.signed(key, jwt.MapClaims{"iss": "https://127.0.0.1:1"}),
		"missing expiry": edge.signed(key, jwt.MapClaims{"exp": nil}),
		"not listed":     edge.signed(key, jwt.MapClaims{"email": "eve@example.org"}),
		"unknown key":    edge.signed(next, nil),
		"wrong key":      edge.assertion(jwt.SigningMethodRS256, key.id, next.PrivateKey, nil),
		"alg none":       edge.assertion(jwt.SigningMethodNone, key.id, jwt.UnsafeAllowNoneSignatureType, nil),
		"HS256":          edge.assertion(jwt.SigningMethodHS256, key.id, x509.MarshalPKCS1PublicKey(&key.PublicKey), nil),
		"RS512":          edge.assertion(jwt.SigningMethodRS512, key.id, key.PrivateKey, nil),
		"empty":          "",
	}
	for name, assertion := range refused {
		if got := edge.readNote(assertion, "Diary"); got != (httpAnswer{status: http.StatusUnauthorized}) {
			t.Errorf("%s: %+v", name, got)
		}
	}
	if got := edge.call(edge.ann, "note_read", `{"path":"Diary"}`); got.status != http.StatusUnauthorized {
		t.Errorf("a token stood in for an assertion: %+v", got)
	}

	edge.awaitKey(next)
	if got := edge.readNote(user, "Diary"); got.status != http.StatusUnauthorized {
		t.Errorf("the withdrawn key: %+v", got)
	}
	got := edge.audited(user[strings.LastIndex(user, "."):], "oauth:opaque")
	if got["kim@example.com note_read ok"] != 2 || got["robot.access note_read denied"] != 1 || got["eve@example.org unauthorized"] != 1 || got["unauthorized"] <= len(refused) {
		t.Errorf("audited %v", got)
	}
}

func TestAccessKeyServerThatWasDownAtStart(t *testing.T) {
	t.Parallel()
	key := newSigningKey(t, "first")
	edge := startAccessEdge(t, nil)
	if got := edge.readNote(edge.signed(key, nil), "Diary"); got.status != http.StatusUnauthorized {
		t.Errorf("with no keys: %+v", got)
	}
	edge.awaitKey(key)
	if log := edge.stop(); strings.Count(log, "cannot fetch the Access keys") != 1 {
		t.Errorf("logged:\n%s", log)
	}
}
