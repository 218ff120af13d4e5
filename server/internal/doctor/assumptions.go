package doctor

import (
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// checkAssumptions tries what no write shows, and what only the real app can settle.
func (e *examination) checkAssumptions(r *rehearsal, viaApp *app.Store) {
	const report = "please report it, with the output of obsidian version"
	judge := func(name, holds string, err error, failures map[string]bool) {
		var failed []string
		for failure, is := range failures {
			if is {
				failed = append(failed, failure)
			}
		}
		switch slices.Sort(failed); {
		case err != nil:
			e.fault(name, Warn, "could not be tried: "+err.Error(), report)
		case len(failed) > 0:
			e.fault(name, Warn, strings.Join(failed, "; "), report)
		default:
			e.ok(name, "%s", holds)
		}
	}

	path := r.in("editor.md")
	r.write(path, "\ufeffA scratch note,\r\nwhich closes by itself.\r\n")
	trial, err := app.EditorTrial{}, r.err
	if err == nil {
		trial, err = viaApp.TryEditor(r.ctx, path)
	}
	judge("live editor", "typing is saved when asked, and a clean note is left alone", err, map[string]bool{
		"typing is not saved when asked, so pause for two seconds before an agent edits the note that you are in": !trial.Saved,
		"an open note loses its CRLF line endings or byte order mark":                                             !trial.CleanKept,
		"app_view cannot see the selection":                                                                       !trial.Active,
		"app_view cannot see the open tabs":                                                                       !trial.Tab,
	})

	recalls, err := viaApp.RecallsWrites(r.ctx)
	judge("live lost replies", "the app keeps the answer to the last write", err, map[string]bool{
		"the app keeps nothing between calls, so a lost reply can end in outcome_unknown": !recalls,
	})

	palette, err := viaApp.Palette(r.ctx)
	isCore := func(command store.Command) bool { return command.ID == "app:reload" }
	judge("live commands", "the palette can be listed", err, map[string]bool{
		"the list of commands is not one id a line, so app_command finds none": !slices.ContainsFunc(palette, isCore),
	})
}
