package server

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/doctor"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/cache"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/catalog"
)

// indexCache is where the settings have each vault keep its index.
func (s *Server) indexCache() catalog.Cache {
	return catalog.Cache{Root: s.folders.cache, Off: !s.config.Index.Cache, Supplied: fmt.Sprint("pdf ", s.readsPDFs())}
}

// checkCache says where the default vault's caches are, and how large.
func (s *Server) checkCache(ctx context.Context) Check {
	const name = "cache"
	_, root, err := s.Vault(ctx)
	if err != nil {
		return Check{Name: name, Status: doctor.Warn, Detail: err.Error()}
	}
	caches := cache.ForVault(s.folders.cache, root)
	size := caches.Size()
	detail := fmt.Sprintf("%s, %.1f MB", caches, float64(size)/1e6)
	switch {
	case !s.config.Index.Cache && size > 0:
		return Check{name, doctor.Warn, "index.cache is false, but note text is kept in " + detail,
			"delete that folder, unless a server with other settings uses it"}
	case !s.config.Index.Cache:
		return Check{Name: name, Status: doctor.OK, Detail: "none; index.cache is false"}
	}
	if err := tryWriting(s.folders.cache); err != nil {
		return Check{name, doctor.Warn, fmt.Sprintf("each start reads the whole vault, as the cache cannot be written: %v", err),
			"make room or mend the folder's permissions, or set index.cache to false"}
	}
	return Check{Name: name, Status: doctor.OK, Detail: detail}
}

func tryWriting(folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(folder, "doctor")
	if err != nil {
		return err
	}
	_, err = file.WriteString("x")
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}
