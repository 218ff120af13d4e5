package tools

import (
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

// briefCommandBytes is the room for commands in a brief result. They hold the text that they write.
const briefCommandBytes = 4000

// report is what a tool has to say of its change, beside the outcome.
type report struct {
	action        string
	dryRun, brief bool
	extra         any
}

// changeReply reports a change within the size limit. It must not fail for
// size, since the change has been made.
func changeReply(c *Call, outcome *vault.Outcome, says report) (Reply, error) {
	extraJSON, err := encode(says.extra)
	if err != nil {
		return Reply{}, err
	}
	result := changeResult{
		Action: says.action, DryRun: says.dryRun, Vault: c.VaultName(), Backend: outcome.Backend,
		Path: outcome.Path, Revision: outcome.Revision, ChangeID: outcome.ChangeID,
		Changes: []fileChange{},
	}
	const framing = len(cutWarning) + 64
	room := c.ResultBytes - sizeOf(result) - len(extraJSON) - framing
	result.Warnings = leading(outcome.Warnings, room/4)
	room -= sizeOf(result.Warnings)
	commands := outcome.Commands
	if says.brief || slices.ContainsFunc(outcome.Effects, func(effect vault.Effect) bool { return effect.Restored }) {
		commands = leading(commands, briefCommandBytes)
	}
	room -= result.addChanges(outcome.Effects, room-min(sizeOf(leading(commands, room)), room/2), says.brief)
	result.Commands = leading(commands, room)
	if result.TotalChanges > 0 || len(result.Commands) < len(outcome.Commands) && !says.brief {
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
func (r *changeResult) addChanges(effects []vault.Effect, room int, brief bool) (used int) {
	for _, effect := range effects {
		change := fileChange{Op: effect.Op, Path: effect.Path, From: effect.From}
		left := room - used - sizeOf(change) - len(`,"diff":"",`)
		printed := diffOf(effect, max(left, 0), brief)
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

// diffOf returns an effect's diff, or a start of it that is over limit bytes.
// That of a file that goes or comes back whole is always abridged.
func diffOf(effect vault.Effect, limit int, brief bool) string {
	from, to := effect.DiffNames()
	if brief || effect.Restored || effect.Op == "trash" || effect.Op == "delete" {
		return diff.Abridged(from, to, effect.Before, effect.After, limit)
	}
	return diff.Unified(from, to, effect.Before, effect.After, limit)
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
