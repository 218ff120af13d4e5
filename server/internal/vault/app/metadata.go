package app

import (
	"context"
	"errors"
	"time"
)

// Metadata is what the app has parsed from a note.
type Metadata struct {
	Parsed bool
	Links  []string // path and subpath, of embeds and of links in properties too
	Tags   []string // in the body, with their #
	Tasks  []struct {
		Status string
		Line   int
	}
}

// Metadata reads a note's entry in the app's metadata cache, which follows a
// write by a moment.
func (s *Store) Metadata(ctx context.Context, path string) (Metadata, error) {
	for range 20 {
		var metadata Metadata
		if err := s.query(ctx, metadataSnippet, input{Path: path}, &metadata); err != nil || metadata.Parsed {
			return metadata, err
		}
		if err := pause(ctx); err != nil {
			return Metadata{}, err
		}
	}
	return Metadata{}, errors.New("the app has not indexed the note")
}

// pause gives the app's index time to catch up.
func pause(ctx context.Context) error {
	select {
	case <-time.After(250 * time.Millisecond):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
