package auth

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
)

const (
	minTokenLength = 32
	// Thirty-two random hex digits, the poorest sound token, miss one of
	// these about once in a million.
	minDistinct   = 8
	minUnforeseen = 15
)

// NewToken returns a capability token of 256 random bits, safe in a URL.
func NewToken() string {
	var secret [32]byte
	rand.Read(secret[:])
	return hex.EncodeToString(secret[:])
}

// checkStrength catches tokens that were typed or copied from an example. No
// test can show that a token is random.
func checkStrength(token string) error {
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("it must be one word of printable ASCII")
	}
	if len(token) < minTokenLength {
		return fmt.Errorf("it is too weak: %d characters, where at least %d are needed", len(token), minTokenLength)
	}
	rest := strings.ToLower(token)
	for _, filler := range [...]string{"-", "_", "password", "change", "replace", "secret", "example", "token", "your", "here", "qwertyuiop", "asdfghjkl", "zxcvbnm"} {
		rest = strings.ReplaceAll(rest, filler, "")
	}
	var seen ['~' + 1]bool
	distinct, unforeseen := 0, 0
	for i := range len(rest) {
		if !seen[rest[i]] {
			seen[rest[i]] = true
			distinct++
		}
		inRun := i > 0 && rest[i]-rest[i-1]+1 <= 2
		repeated := i >= 2 && strings.Contains(rest[:i], rest[i-2:i+1])
		if !inRun && !repeated {
			unforeseen++
		}
		if distinct >= minDistinct && unforeseen >= minUnforeseen {
			return nil
		}
	}
	return errors.New("it is too weak: it is mostly repeats, sequences or placeholder words")
}
