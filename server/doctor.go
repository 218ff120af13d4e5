package server

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/doctor"
)

// Check is one finding of Diagnose.
type Check struct {
	Name string `json:"name"`
	// Status is ok, warn or fail. A warning leaves the server usable.
	Status string `json:"status"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitzero"`
}

// Diagnose checks the Obsidian CLI, the app, the default vault and the folders that
// the server uses. With live it also makes every kind of write in a scratch folder
// of the vault, and removes that again.
func (s *Server) Diagnose(ctx context.Context, live bool) []Check {
	var checks []Check
	usable := true
	name, err := s.registry.local.vaults.pick("")
	if err != nil {
		return []Check{{"vault", doctor.Fail, err.Error(), "name one with --vault"}}
	}
	served := s.vaults[name]
	for _, check := range doctor.Run(ctx, doctor.Setup{
		Backend:     s.config.Backend,
		Vault:       served.options.Named,
		Client:      served.options.CLI,
		StateDir:    s.options.StateDir,
		ImportRoots: s.config.Imports.AllowedRoots,
		Autocommit:  s.config.Git.Autocommit,
	}, live) {
		checks = append(checks, Check(check))
		usable = usable && check.Status != doctor.Fail
	}
	checks = append(checks, checkEmbeddings(ctx, served.engines.Embeddings)...)
	if !usable {
		return checks // the journal would only fail for the same reason
	}
	return slices.Concat(checks, []Check{s.checkCache(ctx)}, s.checkJournal(ctx), s.checkReviews(ctx))
}

// checkReviews says how many changes wait, if any does or could.
func (s *Server) checkReviews(ctx context.Context) []Check {
	reviews, err := s.Reviews(ctx, true)
	if err != nil {
		return []Check{{"review", doctor.Fail, err.Error(), "check the permissions of " + s.queue.Dir()}}
	}
	waiting := slices.DeleteFunc(reviews, func(held Review) bool { return held.State != ReviewPending })
	switch {
	case len(waiting) > 0:
		return []Check{{"review", doctor.Warn, fmt.Sprintf("%d waiting for review", len(waiting)), "run `obsidian-cli-mcp review`"}}
	case slices.ContainsFunc(s.registry.grants(), func(g *grant) bool { return g.review }):
		return []Check{{Name: "review", Status: doctor.OK, Detail: "0 waiting for review"}}
	}
	return nil
}

func (s *Server) checkJournal(ctx context.Context) []Check {
	changes, err := s.History(ctx, "", math.MaxInt32)
	if err != nil {
		return []Check{{"journal", doctor.Fail, err.Error(), "check the state folder's permissions, or choose another with OBSIDIAN_MCP_STATE_DIR"}}
	}
	opened, err := s.vault(ctx)
	if err != nil {
		return []Check{{"journal", doctor.Fail, err.Error(), "check the vault's folder"}}
	}
	var checks []Check
	if err := opened.Recover(ctx); err != nil {
		checks = append(checks, Check{"journal", doctor.Fail,
			"a change was interrupted, and no write is made until it is rolled back: " + err.Error(),
			"mend that and run doctor again; to give up on the change, move the file open out of " + opened.JournalFolder()})
	}
	for _, change := range changes {
		if change.Problem != "" {
			checks = append(checks, Check{"journal", doctor.Warn,
				fmt.Sprintf("change %s cannot be read: %s", change.ID, change.Problem),
				"check the files changed at about that time, and their links; then remove its file, which may hold their earlier text, from " +
					opened.JournalFolder()})
		}
		if len(change.Kept) > 0 {
			checks = append(checks, Check{"journal", doctor.Warn,
				fmt.Sprintf("change %s (%s) was interrupted and rolled back, but for files edited since: %s", change.ID, change.Tool, strings.Join(change.Kept, ", ")),
				"look through those files, which may hold part of that change; their earlier text is in the journal"})
		}
	}
	if checks == nil {
		return []Check{{Name: "journal", Status: doctor.OK, Detail: "no change was left half done"}}
	}
	return checks
}
