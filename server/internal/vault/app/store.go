// Package app is the store that reaches a vault through the running Obsidian
// app, by its official CLI. It never opens a file of the vault itself.
//
// It uses a documented command where that is exact. Everything else is one of
// the fixed scripts in the snippets folder, run by the eval command.
//
// The app has a user and plugins of its own. So a script has the editors save
// before it reads or writes, a write reports what it left in the file, and the
// disk, not the app's list of files, decides whether a path is taken.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Store is a store.Store over one vault in the app.
type Store struct {
	client *cli.Client
	target Target
	line   line

	// answered is when the app last answered for this vault, in Unix nanoseconds.
	answered atomic.Int64
	// shadowed is set once the vault's name has led to another folder.
	shadowed        atomic.Bool
	configFolder    atomic.Pointer[string]
	listing         atomic.Pointer[listing]
	appSettingsTime atomic.Int64

	mu     sync.Mutex
	vacant map[string]time.Time // paths that Find lately saw to be free
}

var _ store.Store = (*Store)(nil)

// New returns the store for a vault. It does no work.
func New(client *cli.Client, target Target) *Store {
	s := &Store{client: client, target: target, vacant: map[string]time.Time{}}
	s.line = line{client, client.Silence(target.Root), s.ping}
	s.answered.Store(target.active)
	return s
}

const (
	// freshFor is how long one answer spares us asking the same again.
	freshFor = 5 * time.Second
	// openFor is how long after its last answer we take a vault to be open,
	// when there is no registry to say.
	openFor = 30 * time.Second
)

// confirm asks the app which folder it has open. Addressing a closed vault
// would open it, so where the registry cannot tell, the question goes to the
// vault in front, unless the caller insists on ours.
func (s *Store) confirm(ctx context.Context, insist bool) error {
	registered, err := s.checkOpen()
	if err != nil {
		return translate(err)
	}
	var root string
	if registered || insist {
		root, err = askRoot(func(args []string) (string, error) {
			return s.run(ctx, append([]string{s.address()}, args...), isFolderPath)
		})
	} else {
		root, err = activeRoot(ctx, s.client)
	}
	if err == nil && !sameFolder(root, s.target.Root) {
		err = fmt.Errorf("%w: it has another vault open, not %q", store.ErrUnavailable, s.target.Name)
	}
	if err != nil {
		s.answered.Store(0)
		return err
	}
	s.answered.Store(time.Now().UnixNano())
	return nil
}

// activeRoot returns the folder of the vault in front.
func activeRoot(ctx context.Context, client *cli.Client) (string, error) {
	front := line{client, client.Silence(""), func(ctx context.Context) error {
		_, err := client.RunUntil(ctx, isFolderPath, rootCommand...)
		return stillSilent(err)
	}}
	return askRoot(func(args []string) (string, error) { return front.run(ctx, args, isFolderPath) })
}

var rootCommand = []string{"vault", "info=path"}

func askRoot(run func([]string) (string, error)) (root string, err error) {
	err = repeat(func() error {
		output, err := run(rootCommand)
		if root = strings.TrimSuffix(output, "\r"); err == nil && !isFolderPath(root) {
			return garbled(output)
		}
		return err
	})
	if exitedBadly(err) || errors.Is(err, errGarbled) {
		return "", errNotTheCLI
	}
	return root, err
}

// checkOpen returns an error if it is plain, without a call, that the vault is
// out of reach. It also reports whether the registry vouches for it.
func (s *Store) checkOpen() (registered bool, err error) {
	if _, err := s.client.Binary(); err != nil {
		return false, err
	}
	entry, registered := registryEntry(s.target.Root)
	switch {
	case registered && !entry.Open:
		return true, fmt.Errorf("%w: it does not have the vault %q open", store.ErrUnavailable, s.target.Name)
	case !registered && s.shadowed.Load():
		return false, errOtherVault
	}
	return registered, nil
}

// address is the argument that picks our vault. Anywhere but first, the CLI ignores it.
func (s *Store) address() string {
	entry, _ := registryEntry(s.target.Root)
	return "vault=" + cmp.Or(entry.ID, s.target.ID, s.target.Name)
}

// run issues a command addressed to our vault, unless that could open it.
// isLast, unless nil, recognises the line that ends its answer.
func (s *Store) run(ctx context.Context, command []string, isLast func(string) bool) (string, error) {
	registered, err := s.checkOpen()
	if err == nil && !registered && time.Since(time.Unix(0, s.answered.Load())) > openFor {
		err = s.confirm(ctx, false)
	}
	if err != nil {
		return "", notSent{translate(err)}
	}
	output, err := s.line.run(ctx, command, isLast)
	if err == nil {
		s.answered.Store(time.Now().UnixNano())
	} else if errors.Is(err, cli.ErrNotRun) {
		s.answered.Store(0)
	}
	return output, err
}

// notSent is the failure of a check that comes before a command. It hides how
// that check failed, so that its timeout is not taken for the command's.
type notSent struct{ error }

func (e notSent) Is(target error) bool {
	return !unanswered(target) && errors.Is(e.error, target)
}

// Flush does nothing: the app answers once it has written, and offers no fsync.
func (s *Store) Flush(context.Context) error { return nil }

// Settle raises a fence in the app, behind which no snippet issued earlier, by
// any process, can write. An app that is not running holds no such snippet.
func (s *Store) Settle(ctx context.Context, _ []string) error {
	if err := s.query(ctx, fenceSnippet, input{}, nil); !errors.Is(err, store.ErrUnavailable) {
		return err
	}
	return nil
}
