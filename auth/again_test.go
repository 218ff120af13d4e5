package auth

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAnOldTokenFileIsStillWatched(t *testing.T) {
	then := time.Now().Add(-time.Hour)
	for name, change := range map[string]func(file string) error{
		"removed":  os.Remove,
		"replaced": func(file string) error { return os.WriteFile(file, []byte(NewToken()), 0o600) },
		"replaced with its size and time kept": func(file string) error {
			_ = os.WriteFile(file, []byte(NewToken()), 0o600)
			return os.Chtimes(file, then, then)
		},
	} {
		token, file := NewToken(), filepath.Join(t.TempDir(), "ann.token")
		_ = os.WriteFile(file, []byte(token), 0o600)
		_ = os.Chtimes(file, then, then)
		a, err := New(Config{Tokens: []Token{{Name: "ann", Profile: "phone", File: file}}})
		if err != nil {
			t.Fatal(err)
		}
		works := func() bool {
			_, err := a.Authenticate(httptest.NewRequest(http.MethodPost, "/mcp", nil), token)
			return err == nil
		}
		if profile, admitted := a.Admits("ann"); !works() || !admitted || profile != "phone" {
			t.Fatal("the token does not work")
		}
		if err := change(file); err != nil || works() {
			t.Errorf("%s: it still works (%v)", name, err)
		}
	}
}

func TestAccessAdmitsByThePresentIdentities(t *testing.T) {
	a, err := New(Config{Access: Access{TeamDomain: "127.0.0.1:1", Audience: "aud", Identities: []Rule{
		{Match: "kim@example.com"}, {Match: "*@example.com", Profile: "guest"},
	}}})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"kim@example.com": "", "lee@example.com": "guest", "eve@example.org": "none"} {
		if profile, admitted := a.Admits(name); admitted != (want != "none") || admitted && profile != want {
			t.Errorf("%s: %q, %v", name, profile, admitted)
		}
	}
}
