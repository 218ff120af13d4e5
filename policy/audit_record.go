package policy

import (
	"encoding/json"
	"time"
	"unicode/utf8"
)

// auditVersion changes only when a field changes its meaning or goes away.
const auditVersion = 1

// Encoded sizes that keep a line under 8 KiB whatever a caller sends.
const (
	maxFieldBytes = 256
	maxPathBytes  = 1024
	maxPathsBytes = 5000
)

// Record is one line of the audit log. It must never be given note text, a
// query or a credential.
type Record struct {
	// Time is when the call arrived; zero means now.
	Time      time.Time
	Transport string
	Caller    string
	Tool      string
	// Vault is the name that the settings give the vault, if they list vaults.
	Vault  string
	Paths  []string
	DryRun bool
	// Outcome is "ok", "started" or an error code.
	Outcome  string
	ChangeID string
	// ReviewID is set if the change was held for review.
	ReviewID string
	Duration time.Duration
	// Reason says, in fixed words, why a transport refused the request.
	Reason string
	// Address is where a proxy says the request came from. It proves nothing.
	Address string
	// Count is the number of requests that a summary stands for.
	Count int
}

type auditLine struct {
	Version    int      `json:"v"`
	Time       string   `json:"time"`
	Transport  string   `json:"transport"`
	Caller     string   `json:"caller"`
	Tool       string   `json:"tool"`
	Paths      []string `json:"paths"`
	MorePaths  int      `json:"morePaths,omitzero"`
	DryRun     bool     `json:"dryRun"`
	Outcome    string   `json:"outcome"`
	ChangeID   string   `json:"changeId"`
	DurationMs float64  `json:"durationMs"`
	Vault      string   `json:"vault,omitzero"`
	ReviewID   string   `json:"reviewId,omitzero"`
	Reason     string   `json:"reason,omitzero"`
	Address    string   `json:"address,omitzero"`
	Count      int      `json:"count,omitzero"`
}

func (r Record) line() ([]byte, error) {
	if r.Time.IsZero() {
		r.Time = time.Now()
	}
	field := func(text string) string {
		text, _ = clip(text, maxFieldBytes)
		return text
	}
	paths, room := []string{}, maxPathsBytes
	for _, path := range r.Paths {
		path, size := clip(path, maxPathBytes)
		if room -= size + len(`"",`); room < 0 {
			break
		}
		paths = append(paths, path)
	}
	line, err := json.Marshal(auditLine{
		Version:    auditVersion,
		Time:       r.Time.UTC().Format("2006-01-02T15:04:05.000Z"),
		Transport:  field(r.Transport),
		Caller:     field(r.Caller),
		Tool:       field(r.Tool),
		Paths:      paths,
		MorePaths:  len(r.Paths) - len(paths),
		DryRun:     r.DryRun,
		Outcome:    field(r.Outcome),
		ChangeID:   field(r.ChangeID),
		DurationMs: float64(r.Duration.Microseconds()) / 1000,
		Vault:      field(r.Vault),
		ReviewID:   field(r.ReviewID),
		Reason:     field(r.Reason),
		Address:    field(r.Address),
		Count:      r.Count,
	})
	return append(line, '\n'), err
}

// clip cuts text to about limit bytes of JSON, marks a cut with an ellipsis,
// and returns the most that the result can take when encoded.
func clip(text string, limit int) (clipped string, size int) {
	for i, r := range text {
		cost := utf8.RuneLen(r)
		switch {
		case r == '"', r == '\\':
			cost = 2
		case r < ' ', r == '<', r == '>', r == '&', r == '\u2028', r == '\u2029', r == utf8.RuneError:
			cost = len(`\u0000`)
		}
		if size+cost > limit {
			return text[:i] + "…", size + len("…")
		}
		size += cost
	}
	return text, size
}
