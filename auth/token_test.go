package auth

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func mustNew(t *testing.T, config Config) *Authenticator {
	t.Helper()
	a, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// holder is the name that a token authenticates as, or "".
func holder(a *Authenticator, token string) string {
	identity, _ := a.Authenticate(&http.Request{Header: http.Header{"Authorization": {"Bearer " + token}}}, "")
	return identity.Name
}

func TestNewRefusesUnsafeSettings(t *testing.T) {
	dir, good := t.TempDir(), NewToken()
	access := Access{TeamDomain: "example.cloudflareaccess.com", Audience: "aud"}
	one := func(token Token) Config { return Config{Tokens: []Token{token}} }
	for want, configs := range map[string][]Config{
		"no credentials":         {{}},
		"never stands in":        {{Access: access, Tokens: []Token{{Name: "a", Value: good}}}},
		"audience is missing":    {{Access: Access{TeamDomain: access.TeamDomain, Audience: " "}}},
		"teamDomain is missing":  {{Access: Access{Audience: "aud"}}, {Access: Access{Identities: []Rule{{Match: "a@example.com"}}}}},
		"is not a host name":     {{Access: Access{TeamDomain: "example", Audience: "aud"}}, {Access: Access{TeamDomain: "http://example.com", Audience: "aud"}}, {Access: Access{TeamDomain: "a@example.com/x", Audience: "aud"}}},
		"must be an email":       {{Access: Access{access.TeamDomain, "aud", []Rule{{Match: "*"}}}}, {Access: Access{access.TeamDomain, "aud", []Rule{{Match: "@example.com"}}}}, {Access: Access{access.TeamDomain, "aud", []Rule{{}}}}},
		"31 characters":          {one(Token{Name: "a", Value: good[:31]})},
		"0 characters":           {one(Token{Name: "a", File: writeFile(t, filepath.Join(dir, "empty"), "")})},
		"one word":               {one(Token{Name: "a", Value: good + "\n" + good})},
		"has no name":            {one(Token{Value: good})},
		`named "local"`:          {one(Token{Name: "local", Value: good})},
		"needs a file":           {one(Token{Name: "a"})},
		"token --out":            {one(Token{Name: "a", File: filepath.Join(dir, "missing")})},
		"is not a token file":    {one(Token{Name: "a", File: dir})},
		"two tokens are named":   {{Tokens: []Token{{Name: "a", Value: good}, {Name: "a", Value: NewToken()}}}},
		`"a" and "b" are the sa`: {{Tokens: []Token{{Name: "a", Value: good}, {Name: "b", Value: good}}}},
	} {
		for _, config := range configs {
			if _, err := New(config); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), good[:20]) {
				t.Errorf("want %q, got %v", want, err)
			}
		}
	}
}

func TestPlainlyWeakTokensAreRefused(t *testing.T) {
	for _, token := range []string{
		strings.Repeat("a", 64), strings.Repeat("x7Qp", 16), strings.Repeat("0123456789abcdef", 4), strings.Repeat("password", 4) + "123",
		"abcdefghijklmnopqrstuvwxyz0123456789", "replace-me-with-your-secret-token-here", "qwertyuiopasdfghjklzxcvbnm1234567890",
	} {
		if checkStrength(token) == nil {
			t.Errorf("accepted %q", token)
		}
	}
}

func TestRandomTokensAreAccepted(t *testing.T) {
	random, secret := rand.NewChaCha8([32]byte{}), make([]byte, 24)
	for range 5000 {
		_, _ = random.Read(secret)
		for _, token := range []string{hex.EncodeToString(secret[:16]), base64.StdEncoding.EncodeToString(secret), NewToken()} {
			if err := checkStrength(token); err != nil {
				t.Fatalf("%s: %v", token, err)
			}
		}
	}
}

func TestTokenFilesAsEditorsSaveThem(t *testing.T) {
	token := NewToken()
	utf16 := "\xff\xfe" + strings.Join(strings.Split(token+"\r\n", ""), "\x00") + "\x00"
	for _, text := range []string{token, token + "\n", "\uFEFF " + token + " \r\n\r\n", utf16} {
		a := mustNew(t, Config{Tokens: []Token{{Name: "a", File: writeFile(t, filepath.Join(t.TempDir(), "token"), text)}}})
		if holder(a, token) != "a" {
			t.Errorf("%q was not read", text)
		}
	}
	unmarked := writeFile(t, filepath.Join(t.TempDir(), "token"), utf16[2:])
	if _, err := readTokenFile(unmarked); err == nil || !strings.Contains(err.Error(), "save it as UTF-8") {
		t.Errorf("UTF-16 without its mark: %v", err)
	}
}

func TestTokenFilesChangeWithoutARestart(t *testing.T) {
	dir, first, second, other := t.TempDir(), NewToken(), NewToken(), NewToken()
	path := writeFile(t, filepath.Join(dir, "phone"), first)
	var log bytes.Buffer
	config := Config{
		Tokens: []Token{{Name: "phone", File: path}, {Name: "other", File: writeFile(t, filepath.Join(dir, "other"), other)}},
		Logger: slog.New(slog.NewTextHandler(&log, nil)),
	}
	a := mustNew(t, config)
	expect := func(step, token, want string) {
		t.Helper()
		if got := holder(a, token); got != want {
			t.Errorf("%s: authenticated as %q", step, got)
		}
	}
	expect("at first", first, "phone")
	writeFile(t, path, second)
	expect("the old token", first, "")
	expect("the new token", second, "phone")
	writeFile(t, path, other)
	expect("a token in two files", other, "")
	writeFile(t, path, "weak")
	expect("a weak token", "weak", "")
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	expect("after removal", second, "")
	expect("another token", other, "other")
	if strings.Count(log.String(), "\n") != 1 {
		t.Errorf("logged:\n%s", &log)
	}

	a = mustNew(t, config)
	expect("after a restart", other, "other")
	writeFile(t, path, first)
	expect("after its return", first, "phone")
}

func TestATokenFileThatOthersCanReadIsRefused(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no file modes")
	}
	token := NewToken()
	config := Config{Tokens: []Token{{Name: "a", File: writeFile(t, filepath.Join(t.TempDir(), "token"), token)}}}
	running := mustNew(t, config)
	if err := os.Chmod(config.Tokens[0].File, 0o640); err != nil {
		t.Fatal(err)
	}
	if _, err := New(config); err == nil || !strings.Contains(err.Error(), "chmod 600") || holder(running, token) != "" {
		t.Errorf("got %v; the running server sees %q", err, holder(running, token))
	}
}
