package app

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// A listing is the vault at one moment. The app keeps the same rows under the
// same digest.
type listing struct {
	digest  string
	entries []store.Entry
	rows    map[string]row
}

type row struct {
	number int    // in the app's copy
	spelt  string // as on the disk
	kind   store.Kind
	size   int64
}

// List returns every file and folder, in one call for each 10,000.
func (s *Store) List(ctx context.Context) ([]store.Entry, error) {
	current, err := s.list(ctx)
	if err != nil {
		return nil, err
	}
	return current.entries, nil
}

// AppSettingsTime returns when app.json had last changed at the latest List, or 0 if there was none.
func (s *Store) AppSettingsTime() int64 { return s.appSettingsTime.Load() }

func (s *Store) list(ctx context.Context) (*listing, error) {
	var in input
	last := s.listing.Load()
	if last != nil {
		in.Digest = last.digest
	}
	var reply struct {
		Digest   string
		Settings float64
		Rows     []string
		Total    int
	}
	if err := s.query(ctx, listSnippet, in, &reply); err != nil {
		return nil, err
	}
	s.appSettingsTime.Store(int64(reply.Settings))
	if last != nil && reply.Digest == last.digest {
		return last, nil
	}
	rows, err := s.remainingRows(ctx, reply.Digest, reply.Rows, reply.Total)
	if errors.Is(err, errNoListing) {
		err = fmt.Errorf("%w: it reloaded while the vault was being listed; try again", store.ErrNoAnswer)
	}
	if err != nil {
		return nil, err
	}
	current := parseListing(reply.Digest, rows)
	s.listing.Store(current)
	return current, nil
}

func parseListing(digest string, lines []string) *listing {
	l := &listing{digest: digest, rows: make(map[string]row, len(lines))}
	positions := make(map[string]int, len(lines))
	for number, line := range lines {
		stat, spelt, _ := strings.Cut(line, "/")
		entry := parseStat(stat)
		entry.Path = norm.NFC.String(spelt)
		if folder, name := path.Split(entry.Path); strings.HasPrefix(name, ".") {
			evicted, ok := stubFor(name)
			if !ok || entry.Kind != store.File || strings.HasPrefix(evicted, ".") {
				continue
			}
			entry.Path, entry.Kind, entry.Size = folder+evicted, store.Evicted, 0
		}
		if entry.Kind == store.Foreign || strings.Contains(spelt, `\`) {
			continue
		}
		// A file outranks its leftover stub, and a name in NFC its twin in another form.
		position, taken := positions[entry.Path]
		if taken && entry.Kind != store.Evicted && l.entries[position].Kind != store.Evicted {
			l.entries = append(l.entries, store.Entry{Path: entry.Path, Kind: store.Shadowed})
		}
		if !taken {
			positions[entry.Path] = len(l.entries)
			l.entries = append(l.entries, entry)
		} else if spelt == entry.Path || l.entries[position].Kind == store.Evicted {
			l.entries[position] = entry
		} else {
			continue
		}
		l.rows[entry.Path] = row{number, spelt, entry.Kind, entry.Size}
	}
	return l
}
