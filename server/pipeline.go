package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"runtime/debug"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/review"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/tools"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/settings"
)

// callTimeout ends a read, or the planning of a write, before a tunnel would give up on it.
const callTimeout = 110 * time.Second

// work is one request on its way through the pipeline.
type work struct {
	caller policy.Caller
	grant  *grant
	vault  *servedVault // nil until one is picked
	record policy.Record

	byOwner  bool             // the undo command, which needs no review
	approval *review.Approval // set if this is a held call being made
	refused  bool             // the tool could not plan the call
}

// serve is the pipeline that every tool call and resource read passes through:
// audit, rate limit, then do, with a panic turned into an error.
func (s *Server) serve(ctx context.Context, name string, paths []string, do func(context.Context, *work) error) (err error) {
	s.running.RLock()
	defer s.running.RUnlock()
	caller, _ := policy.CallerFrom(ctx)
	w := &work{caller: caller, grant: s.registry.grantOf(caller)}
	w.record = policy.Record{Time: time.Now(), Transport: caller.Transport, Caller: caller.Name, Tool: name, Paths: paths, Outcome: "ok"}
	defer func() {
		if cause := recover(); cause != nil {
			s.options.Logger.Error("a call panicked", "tool", name, "cause", cause, "stack", string(debug.Stack()))
			err = fault.Internal.Errorf("the server met a fault of its own; any half-made change will be rolled back. Please report it, with the server's log")
		}
		if err != nil {
			coded := s.bounded(err)
			err, w.record.Outcome = coded, string(coded.Code)
		}
		w.record.Duration = time.Since(w.record.Time)
		if auditErr := s.audit.Write(w.record); auditErr != nil {
			s.options.Logger.Error("the audit log cannot be written", "error", auditErr)
		}
	}()
	if !caller.Remote() { // the HTTP transport has charged the others, since it must answer 429
		if wait, ok := s.limiter.Allow(caller.Name, w.grant.rate); !ok {
			return fault.RateLimited.Errorf("too many calls; try again in %v", wait.Round(time.Millisecond))
		}
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return do(ctx, w)
}

// callTool takes a tool call through the pipeline.
func (s *Server) callTool(ctx context.Context, name string, arguments json.RawMessage) (reply tools.Reply, err error) {
	paths, dryRun := s.registry.skim(name, arguments)
	err = s.serve(ctx, name, paths, func(ctx context.Context, w *work) error {
		w.record.DryRun = dryRun
		tool, err := s.permit(w, name)
		if err != nil {
			return err
		}
		named, arguments, err := s.splitVault(arguments)
		if err != nil {
			return err
		}
		if err := s.pickVault(w, named); err != nil {
			return err
		}
		reply, err = s.run(ctx, w, tool, arguments)
		return err
	})
	return reply, err
}

// splitVault takes the vault argument out, so that no tool need know of it.
func (s *Server) splitVault(arguments json.RawMessage) (named string, rest json.RawMessage, err error) {
	if len(s.vaults) < 2 {
		return "", arguments, nil
	}
	var members map[string]json.RawMessage
	decodeLoosely(arguments, &members)
	given, present := members[vaultArgument]
	if !present || !utf8.Valid(arguments) { // the tool says what is wrong with them
		return "", arguments, nil
	}
	if json.Unmarshal(given, &named) != nil {
		return "", nil, fault.InvalidArgument.Errorf("vault must be a JSON string, not %.60s; give a vault's name", given)
	}
	delete(members, vaultArgument)
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false) // a canvas keeps unknown fields as they were sent
	err = encoder.Encode(members)
	return named, encoded.Bytes(), err
}

// pickVault settles which vault the work is in, and so its path rules. "" is the caller's default.
func (s *Server) pickVault(w *work, named string) error {
	if s.vaults[named] != nil {
		w.record.Vault = named // the owner should see an attempt on another's vault too
	}
	name, err := w.grant.vaults.pick(named)
	if err != nil {
		return err
	}
	w.vault, w.record.Vault = s.vaults[name], name
	w.grant = w.vault.registry.grantOf(w.caller)
	return nil
}

// permit applies tool policy.
func (s *Server) permit(w *work, name string) (*tools.Tool, error) {
	switch {
	case w.grant.Tools[name] != nil:
		return w.grant.Tools[name], nil
	case s.registry.all[name] != nil:
		return nil, fault.Denied.Errorf("the tool %s is not enabled for this caller; see preset and tools in the settings", name)
	}
	return nil, fault.NotFound.Errorf("there is no tool %.60q%s", name,
		fault.DidYouMean(name, slices.Sorted(maps.Keys(w.grant.Tools)), "; tools/list names those that there are"))
}

// run checks the arguments and runs a permitted tool on the caller's view of the vault.
func (s *Server) run(ctx context.Context, w *work, tool *tools.Tool, arguments json.RawMessage) (tools.Reply, error) {
	request, err := tool.Bind(arguments)
	if err != nil {
		return tools.Reply{}, err
	}
	w.record.DryRun = request.DryRun
	if err := checkReviewable(w, tool, request); err != nil {
		return tools.Reply{}, err
	}
	call, err := s.callFor(ctx, w)
	if err != nil {
		return tools.Reply{}, err
	}
	if w.caller.Remote() && !tool.Hints.ReadOnly && !request.DryRun {
		started := w.record
		started.Outcome = "started"
		if err := s.audit.Write(started); err != nil {
			return tools.Reply{}, fault.Internal.Errorf("the audit log cannot be written, so nothing was changed; the server's owner should run `obsidian-cli-mcp doctor`")
		}
	}
	call.Oversee(s.oversight(w, tool.Name, arguments))
	reply, err := request.Run(ctx, call)
	if w.refused = request.Refused; err != nil {
		return tools.Reply{}, err
	}
	w.record.ChangeID = reply.ChangeID
	w.record.Paths = distinct(slices.Concat(w.record.Paths, reply.Changed))
	if limit := s.config.Limits.ResultBytes; tool.Hints.ReadOnly && len(reply.JSON) > limit {
		return tools.Reply{}, fault.TooLarge.Errorf("the result is %d bytes, over limits.resultBytes (%d); ask for less, or raise that setting", len(reply.JSON), limit)
	}
	return reply, nil
}

// callFor opens the vault of the work, by default the usual one, as its caller sees it.
func (s *Server) callFor(ctx context.Context, w *work) (*tools.Call, error) {
	if w.vault == nil {
		if err := s.pickVault(w, ""); err != nil {
			return nil, err
		}
	}
	opened, err := w.vault.open(ctx)
	if err != nil {
		return nil, err
	}
	view := opened.View(w.caller, w.grant.guard)
	view.RefusesScripts, view.OutsideLocale = w.grant.refusesScripts, settings.Locale(s.config.Locale)
	return &tools.Call{View: view, Grant: &w.grant.Grant, Held: s.heldBy(w.caller, opened.Root)}, nil
}

// bounded gives any error a code and a length that fits a result.
func (s *Server) bounded(err error) *fault.Error {
	if _, coded := errors.AsType[*fault.Error](err); !coded && errors.Is(err, context.DeadlineExceeded) {
		err = fault.TooLarge.Errorf("the call ran out of time and changed nothing; ask for less, or try again once the vault is indexed")
	} else if !coded && errors.Is(err, context.Canceled) {
		err = fault.Internal.Errorf("the call was cancelled and changed nothing")
	}
	coded := fault.From(err)
	if text, limit := coded.Cause.Error(), min(s.config.Limits.ResultBytes, 8000)-40; len(text) > limit {
		return &fault.Error{Code: coded.Code, Cause: errors.New(strings.ToValidUTF8(text[:limit], "") + "…")}
	}
	return coded
}
