package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// batchBytes is how much file content one answer carries, unless one file is larger.
const batchBytes = 1 << 20

// ReadAll reads many files in a few calls. Their paths would not fit the
// command lines, so it names them by their rows in the last listing.
func (s *Store) ReadAll(ctx context.Context, paths []string, maxBytes int64, each func(i int, data []byte, err error)) error {
	reading := reading{s, paths, min(maxBytes, maxFileBytes), each}
	pending := make([]int, len(paths))
	for i := range pending {
		pending[i] = i
	}
	current := s.listing.Load()
	stale := current == nil || slices.ContainsFunc(paths, func(path string) bool { return current.rows[path].kind == store.Missing })
	for setbacks := 0; len(pending) > 0; stale = true {
		var err error
		if stale {
			if current, err = s.list(ctx); err != nil {
				return err
			}
		}
		// When other processes' listings keep pushing ours out, paths are the slow, sure way.
		pending, err = reading.readListed(ctx, current, pending, setbacks >= 3)
		if !errors.Is(err, errNoListing) {
			return err
		}
		setbacks++
	}
	return nil
}

type reading struct {
	store    *Store
	paths    []string
	maxBytes int64
	each     func(i int, data []byte, err error)
}

// readListed reads the paths with these indexes, and returns those that it did not get to.
func (r reading) readListed(ctx context.Context, l *listing, pending []int, byPath bool) ([]int, error) {
	pending = slices.DeleteFunc(pending, func(i int) bool {
		switch row := l.rows[r.paths[i]]; row.kind {
		case store.File:
			if row.size <= rangeBytes || row.size > r.maxBytes {
				return false
			}
			r.readLarge(ctx, i)
		case store.Evicted:
			r.each(i, nil, store.ErrEvicted)
		default:
			r.each(i, nil, fmt.Errorf("%s: %w", r.paths[i], fs.ErrNotExist))
		}
		return true
	})
	slices.SortFunc(pending, func(a, b int) int { return cmp.Compare(l.rows[r.paths[a]].number, l.rows[r.paths[b]].number) })
	for len(pending) > 0 {
		in, count := r.nextBatch(l, pending, byPath)
		var files []struct {
			Data  []byte
			Error string
		}
		if err := r.store.query(ctx, readSnippet, in, &files); err != nil {
			return pending, err
		}
		if len(files) != count {
			return pending, translate(errGarbled)
		}
		for n, file := range files {
			if file.Error != "" {
				r.each(pending[n], nil, thrownError(file.Error))
			} else {
				r.each(pending[n], file.Data, nil)
			}
		}
		pending = pending[count:]
	}
	return nil, nil
}

func (r reading) readLarge(ctx context.Context, i int) {
	found, err := r.store.Find(ctx, r.paths[i], store.Want{Bytes: r.maxBytes})
	switch {
	case err != nil:
	case found.Kind != store.File || found.Target != "":
		err = store.ErrChanged
	case found.Size > r.maxBytes:
		err = store.ErrTooLarge
	default:
		r.each(i, found.Data, nil)
		return
	}
	r.each(i, nil, err)
}

// nextBatch takes as many pending files as one command can name and one answer should hold.
func (r reading) nextBatch(l *listing, pending []int, byPath bool) (in input, count int) {
	in = input{Bytes: r.maxBytes, Digest: l.digest, Gaps: []int{}}
	room, total, previous := r.store.request(readSnippet, in, nil).room(), int64(0), 0
	for _, i := range pending {
		row := l.rows[r.paths[i]]
		if byPath {
			room -= len(row.spelt) + len(`"",`)
		} else {
			room -= len(strconv.Itoa(row.number-previous)) + len(",")
		}
		if row.size <= r.maxBytes {
			total += row.size
		}
		if count > 0 && (room < 0 || total > batchBytes) {
			break
		}
		if byPath {
			in.Paths = append(in.Paths, row.spelt)
		} else {
			in.Gaps = append(in.Gaps, row.number-previous)
		}
		previous = row.number
		count++
	}
	return in, count
}
