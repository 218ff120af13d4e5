package app

import (
	"context"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// rangeBytes is the most of one file that an answer carries, as in find.js and
// digest.js. How long an answer of the real app can be is not known.
const rangeBytes = 2e6

// readRanges fills in the bytes and hash of a large file that find has reached.
// It returns ErrChanged if the file has not stood still since.
func (s *Store) readRanges(ctx context.Context, path string, want store.Want, found *findReply) error {
	read := func(offset, bytes int64) error {
		var part struct {
			Data       []byte
			Hash, Stat string
		}
		if err := s.query(ctx, rangeSnippet, input{Path: path, Offset: offset, Bytes: bytes}, &part); err != nil {
			return err
		}
		if part.Stat != found.Stat || int64(len(part.Data)) != bytes {
			return store.ErrChanged
		}
		found.Data, found.Hash = append(found.Data, part.Data...), part.Hash
		return nil
	}
	size := parseStat(found.Stat).Size
	for offset, end := int64(0), min(size, want.Bytes); offset < end; offset += rangeBytes {
		if err := read(offset, min(rangeBytes, end-offset)); err != nil {
			return err
		}
	}
	if want.Hash && int64(len(found.Data)) < size {
		return read(0, 0)
	}
	if want.Hash {
		found.Hash = store.Hash(found.Data)
	}
	return nil
}

// remainingRows completes a listing of which list has sent only the start.
func (s *Store) remainingRows(ctx context.Context, digest string, rows []string, total int) ([]string, error) {
	for len(rows) < total {
		var more []string
		if err := s.query(ctx, rowsSnippet, input{Digest: digest, Offset: int64(len(rows))}, &more); err != nil {
			return nil, err
		}
		if len(more) == 0 {
			return nil, translate(errGarbled)
		}
		rows = append(rows, more...)
	}
	return rows, nil
}
