package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/route"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// unreachable records that the app is known to be out of reach, which only the
// cli backend cannot do without.
func (e *examination) unreachable(name string, err error, remedy string) {
	detail, advice, advised := strings.Cut(strings.TrimPrefix(err.Error(), cli.ErrNotRun.Error()+": "), "; ")
	if advised {
		remedy = advice
	}
	if e.Backend == "cli" {
		e.fault(name, Fail, detail, remedy)
	} else {
		e.fault(name, Warn, detail+", so writes go straight to the vault's files", "to write through the app, "+remedy)
	}
}

const restartApp = "close any dialog in Obsidian or restart it; until then, --backend files works without it"

// checkCLI reports whether the CLI is there and the app answers it.
func (e *examination) checkCLI(ctx context.Context) bool {
	binary, err := e.Client.Binary()
	if err != nil {
		e.unreachable("obsidian", err, "correct obsidian.binary or OBSIDIAN_CLI_BINARY")
		return false
	}
	if cli.IsLauncher(binary) {
		e.ok("obsidian", "%s, which could start the app, and so is run only while Obsidian is seen to be running", binary)
	} else {
		e.ok("obsidian", "%s", binary)
	}

	var answer string
	for range 3 { // a healthy app sends the odd empty reply
		if answer, err = e.Client.RunUntil(ctx, isVersion, "version"); !errors.Is(err, cli.ErrNoReply) {
			break
		}
	}
	var version, installer [3]int
	parsed, _ := fmt.Sscanf(answer, "%d.%d.%d (installer %d.%d.%d)", &version[0], &version[1], &version[2], &installer[0], &installer[1], &installer[2])
	switch {
	case errors.Is(err, cli.ErrNotRun):
		e.unreachable("app", err, "start Obsidian")
	case errors.Is(err, cli.ErrNoReply), err == nil && parsed < 3:
		e.fault("app", Fail, fmt.Sprintf("%s does not answer as Obsidian's CLI does: %s", binary, describeAnswer(answer, err)),
			"point obsidian.binary at the official CLI (on Windows, Obsidian.com), or use --backend files")
	case err != nil:
		detail, _, _ := strings.Cut(err.Error(), "; ")
		e.fault("app", Fail, detail, restartApp)
	case parsed == 6 && slices.Compare(installer[:], []int{1, 12, 7}) < 0:
		e.fault("app", Warn, "Obsidian "+answer+"; before installer 1.12.7 the CLI is slow and less reliable", "download Obsidian again and reinstall it; updating from inside the app is not enough")
		return true
	default:
		e.ok("app", "Obsidian %s", answer)
		return true
	}
	return false
}

func isVersion(line string) bool { return strings.Contains(line, " (installer ") }

func describeAnswer(answer string, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%.80q", answer)
}

// checkApp returns the app's store if the app has the vault open and runs our scripts.
func (e *examination) checkApp(ctx context.Context, target app.Target) *app.Store {
	viaApp := app.New(e.Client, target)
	var entries []store.Entry
	err := viaApp.Probe(ctx)
	if err == nil {
		entries, err = viaApp.List(ctx)
	}
	switch {
	case errors.Is(err, store.ErrUnavailable):
		e.unreachable("vault in app", err, "open the vault in Obsidian")
		return nil
	case errors.Is(err, store.ErrNoAnswer):
		e.unreachable("vault in app", err, "close any dialog in Obsidian or restart it")
		return nil
	case err != nil:
		e.fault("vault in app", Fail, err.Error(), restartApp)
		return nil
	case target.ID == "":
		e.fault("vault in app", Warn, "open, but Obsidian's list of vaults cannot be read, so the vault is found by name and only while it is in front",
			"run this server with the same HOME and XDG_CONFIG_HOME as Obsidian")
	default:
		e.ok("vault in app", "open, with %d files", tally(entries)[store.File])
	}
	return viaApp
}

// checkConfigFolder names the folder whose settings are followed.
func (e *examination) checkConfigFolder(ctx context.Context, root string, viaApp *app.Store) {
	const name = "config folder"
	if viaApp != nil {
		e.ok(name, "%s, as Obsidian says", viaApp.ConfigFolder())
		return
	}
	routes, err := route.Open(ctx, root, route.Files, e.StateDir, nil)
	if err != nil || e.Backend == route.CLI {
		return // another check has said why the files are out of reach
	}
	switch folder, guessed, _ := routes.ConfigFolder(ctx); {
	case guessed:
		e.fault(name, Warn, folder+", a guess: of several, it was used last", "run this server once while Obsidian has the vault open, or remove the unused folders")
	case folder != "":
		e.ok(name, "%s", folder)
	}
}
