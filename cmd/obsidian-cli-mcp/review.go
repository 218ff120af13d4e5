package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
)

// reviewFlags holds what the review subcommands share.
type reviewFlags struct {
	*globals
	asJSON, all bool
}

func newReviewCommand(g *globals) *cobra.Command {
	f := &reviewFlags{globals: g}
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Approve or reject the changes that wait for you",
		Long: `With "review: true" in the settings or in a profile, that caller's changes are
held, and the vault stays as it is until you approve them.

In a terminal this walks through them one by one. Elsewhere it lists them.`,
		Example: `  obsidian-cli-mcp review
  obsidian-cli-mcp review show ID
  obsidian-cli-mcp review approve ID ID
  obsidian-cli-mcp review list --all --vault work`,
		Args: withUsage(cobra.NoArgs),
		RunE: f.action(func(ctx context.Context, r *reviewer, _ []string) error {
			if isTerminal(os.Stdin) && isTerminal(os.Stdout) && !f.asJSON && !f.all {
				return r.walk(ctx, os.Stdin)
			}
			return r.list(ctx)
		}),
	}
	cmd.PersistentFlags().BoolVar(&f.asJSON, "json", false, "print JSON")
	list := &cobra.Command{
		Use: "list", Short: "List the changes that wait, oldest first", Args: cmd.Args,
		RunE: f.action(func(ctx context.Context, r *reviewer, _ []string) error { return r.list(ctx) }),
	}
	for _, lists := range []*cobra.Command{cmd, list} {
		lists.Flags().BoolVar(&f.all, "all", false, "also list those that were decided")
	}
	cmd.AddCommand(list, &cobra.Command{
		Use: "show ID", Short: "Print what a change would do",
		Args: withUsage(cobra.ExactArgs(1)), ValidArgsFunction: f.completeID,
		RunE: f.action(func(ctx context.Context, r *reviewer, ids []string) error { return r.show(ctx, ids[0]) }),
	}, &cobra.Command{
		Use: "approve ID...", Short: "Make changes, if their edits are still the ones shown",
		Args: withUsage(cobra.MinimumNArgs(1)), ValidArgsFunction: f.completeID,
		RunE: f.action(func(ctx context.Context, r *reviewer, ids []string) error {
			return r.decideAll(ctx, ids, server.ReviewApproved)
		}),
	}, &cobra.Command{
		Use: "reject ID...", Short: "Drop changes",
		Args: withUsage(cobra.MinimumNArgs(1)), ValidArgsFunction: f.completeID,
		RunE: f.action(func(ctx context.Context, r *reviewer, ids []string) error {
			return r.decideAll(ctx, ids, server.ReviewRejected)
		}),
	})
	return cmd
}

// reviewer is one run of a review command.
type reviewer struct {
	*reviewFlags
	server *server.Server
	out    io.Writer
	colour bool
}

func (f *reviewFlags) action(act func(context.Context, *reviewer, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		colour := isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		return f.withServer(func(srv *server.Server) error {
			return act(asCommand(cmd.Context()), &reviewer{reviewFlags: f, server: srv, out: cmd.OutOrStdout(), colour: colour}, args)
		})
	}
}

func (f *reviewFlags) completeID(cmd *cobra.Command, given []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
	_ = f.action(func(ctx context.Context, r *reviewer, _ []string) error { // a shell has no place for an error
		waiting, err := r.reviews(ctx, false)
		for _, held := range waiting {
			if !slices.Contains(given, held.ID) {
				ids = append(ids, held.ID+"\t"+held.Tool+" "+filesOf(held))
			}
		}
		return err
	})(cmd, nil)
	return ids, cobra.ShellCompDirectiveNoFileComp
}

// reviews returns the changes that wait, and with all the decided ones too.
func (r *reviewer) reviews(ctx context.Context, all bool) ([]server.Review, error) {
	reviews, err := r.server.Reviews(ctx, r.flags.Vault != "")
	return slices.DeleteFunc(reviews, func(held server.Review) bool { return !all && held.State != server.ReviewPending }), err
}

// find returns a held change with its edits, unless --vault names another vault than its own.
func (r *reviewer) find(ctx context.Context, id string) (server.Review, error) {
	held, err := r.server.Review(ctx, id)
	if err != nil || r.flags.Vault == "" {
		return held, err
	}
	inVault, err := r.reviews(ctx, true)
	if err == nil && !slices.ContainsFunc(inVault, func(other server.Review) bool { return other.ID == id }) {
		err = fmt.Errorf("not_found: it was held for the vault %q; leave out --vault, or name that one", held.Vault)
	}
	return held, err
}

func (r *reviewer) list(ctx context.Context) error {
	reviews, err := r.reviews(ctx, r.all)
	switch {
	case err != nil:
		return err
	case r.asJSON:
		return printJSON(r.out, append([]server.Review{}, reviews...))
	}
	return printReviews(r.out, reviews)
}

func (r *reviewer) show(ctx context.Context, id string) error {
	held, err := r.find(ctx, id)
	switch {
	case err != nil:
		return err
	case r.asJSON:
		return printJSON(r.out, held)
	}
	return printReview(r.out, held, r.colour)
}

// decideAll goes on after a failure, and fails unless every change ends in the wanted state.
func (r *reviewer) decideAll(ctx context.Context, ids []string, wanted string) (failure error) {
	outcomes := []server.Review{}
	for _, id := range ids {
		outcome, ok := r.decideAloud(ctx, id, wanted)
		if outcome.ID != "" {
			outcomes = append(outcomes, outcome)
		}
		if !ok {
			failure = errReported
		}
	}
	if r.asJSON {
		if err := printJSON(r.out, outcomes); err != nil {
			return err
		}
	}
	return failure
}

// decideAloud decides on one change, and says what came of it.
func (r *reviewer) decideAloud(ctx context.Context, id, wanted string) (outcome server.Review, ok bool) {
	outcome, decided, err := r.decide(ctx, id, wanted)
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %s: %s\n", programName, visible(id), visible(err.Error()))
		return outcome, false
	}
	ok = outcome.State == wanted
	switch {
	case !ok:
		fmt.Fprintf(os.Stderr, "%s: %s\n", programName, verdict(outcome, decided))
	case !r.asJSON:
		fmt.Fprintln(r.out, verdict(outcome, decided))
	}
	printWarnings(outcome.Warnings)
	return outcome, ok
}
