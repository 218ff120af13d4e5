package tools

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/diff"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

// changeResult is what every tool that changes the vault returns.
type changeResult struct {
	Action   string       `json:"action"`
	DryRun   bool         `json:"dryRun"`
	Vault    string       `json:"vault"`
	Backend  string       `json:"backend"`
	Path     string       `json:"path"`
	Revision string       `json:"revision"`
	ChangeID string       `json:"changeId,omitzero"`
	Changes  []fileChange `json:"changes"`
	Commands [][]string   `json:"commands"`
	Warnings []string     `json:"warnings"`
	// TotalChanges is set when Changes or Commands had to be cut.
	TotalChanges int `json:"totalChanges,omitzero"`
}

type fileChange struct {
	Op   string `json:"op"`
	Path string `json:"path"`
	From string `json:"from,omitzero"`
	Diff string `json:"diff,omitzero"`
}

const cutWarning = "changes or commands are cut to fit the result; the change itself is whole, and once it is made note_diff shows a note's full diff"

// changeReply reports a change within the size limit. It must not fail for
// size, since the change has been made.
func changeReply(c *Call, action string, dryRun bool, outcome *vault.Outcome, extra any) (Reply, error) {
	extraJSON, err := encode(extra)
	if err != nil {
		return Reply{}, err
	}
	result := changeResult{
		Action: action, DryRun: dryRun, Vault: c.VaultName(), Backend: outcome.Backend,
		Path: outcome.Path, Revision: outcome.Revision, ChangeID: outcome.ChangeID,
		Changes: []fileChange{},
	}
	const framing = len(cutWarning) + 64
	room := c.ResultBytes - sizeOf(result) - len(extraJSON) - framing
	result.Warnings = leading(outcome.Warnings, room/4)
	room -= sizeOf(result.Warnings)
	room -= result.addChanges(outcome.Effects, room-min(sizeOf(leading(outcome.Commands, room)), room/2))
	result.Commands = leading(outcome.Commands, room)
	if result.TotalChanges > 0 || len(result.Commands) < len(outcome.Commands) {
		result.TotalChanges = len(outcome.Effects)
		result.Warnings = append(result.Warnings, cutWarning)
	}

	reply := Reply{ChangeID: outcome.ChangeID}
	for _, effect := range outcome.Effects {
		reply.Changed = append(reply.Changed, effect.Path)
	}
	if reply.JSON, err = encode(result); err == nil && len(extraJSON) > len("{}") {
		reply.JSON = slices.Concat(reply.JSON[:len(reply.JSON)-1], []byte(","), extraJSON[1:])
	}
	return reply, err
}

// addChanges adds the effects that fit in room, and returns the bytes used.
func (r *changeResult) addChanges(effects []vault.Effect, room int) (used int) {
	for _, effect := range effects {
		change := fileChange{Op: effect.Op, Path: effect.Path, From: effect.From}
		left := room - used - sizeOf(change) - len(`,"diff":"",`)
		printed := diffOf(effect, max(left, 0))
		if change.Diff = clip(printed, left); change.Diff != printed || left < 0 {
			r.TotalChanges = len(effects)
			if len(r.Changes) > 0 || left < 0 {
				break
			}
			change.Diff = change.Diff[:strings.LastIndexByte(change.Diff, '\n')+1]
		}
		r.Changes = append(r.Changes, change)
		used += sizeOf(change) + 1
	}
	return used
}

// A file that goes or comes back whole is shown only this far: enough to know it by.
const (
	glimpseLines = 30
	glimpseBytes = 2000
)

// diffOf returns an effect's diff, or a start of it that is over limit bytes.
func diffOf(effect vault.Effect, limit int) string {
	from, to := effect.DiffNames()
	whole := effect.Before
	if effect.Restored {
		whole = effect.After
	} else if effect.Op != "trash" && effect.Op != "delete" {
		return diff.Unified(from, to, effect.Before, effect.After, limit)
	}
	lines, size := 0, 0
	for line := range bytes.Lines(whole) {
		if lines == glimpseLines || size+len(line) > glimpseBytes {
			break
		}
		lines, size = lines+1, size+len(line)
	}
	printed := diff.Unified(from, to, effect.Before, effect.After, 2*glimpseBytes+len(from)+len(to))
	if size == len(whole) {
		return printed
	}
	const headerLines = 3
	shown := strings.SplitAfterN(printed, "\n", headerLines+lines+1)
	return strings.Join(shown[:min(headerLines+lines, len(shown))], "") +
		fmt.Sprintf("\\ %d more lines (%d bytes) left out\n", diff.CountLines(whole[size:]), len(whole)-size)
}

// leading returns, never as nil, the first items that together fit in room.
func leading[T any](items []T, room int) []T {
	fitting := []T{}
	for _, item := range items {
		if room -= sizeOf(item) + 1; room < 0 {
			break
		}
		fitting = append(fitting, item)
	}
	return fitting
}
