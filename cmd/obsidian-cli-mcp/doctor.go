package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
)

const (
	checkOK   = "ok"
	checkWarn = "warn"
	checkFail = "fail"
)

func newDoctorCommand(g *globals) *cobra.Command {
	var live, asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the settings, Obsidian, the vault and HTTP, and say how to mend each fault",
		Long: `Check the settings, the Obsidian CLI, the app, the vault, permissions and the
HTTP set-up. The exit status is 1 if a check fails; a warning does not count.

--live also runs every write route in a scratch folder of the real vault,
compares this server's links, tags and tasks with the app's, and cleans up.`,
		Example: `  obsidian-cli-mcp doctor
  obsidian-cli-mcp doctor --live --vault Notes`,
		Args: withUsage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			checks := diagnose(cmd.Context(), g, live)
			if asJSON {
				err = printJSON(cmd.OutOrStdout(), checks)
			} else {
				err = printChecks(cmd.OutOrStdout(), checks)
			}
			if err == nil && countChecks(checks, checkFail) > 0 {
				return errReported
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&live, "live", false, "also write to a scratch folder of the vault")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the checks as JSON")
	return cmd
}

func diagnose(ctx context.Context, g *globals, live bool) []server.Check {
	checks := []server.Check{{Name: "version", Status: checkOK, Detail: fmt.Sprintf("%s on %s/%s", programVersion(), runtime.GOOS, runtime.GOARCH)}}
	l, err := g.read()
	if err == nil {
		err = l.withServer(func(srv *server.Server) error {
			checks = append(checks, server.Check{Name: "settings", Status: checkOK, Detail: l.origin()})
			for _, warning := range l.Warnings {
				if strings.HasPrefix(warning, "imports.allowedRoots") {
					continue // Diagnose reports each root
				}
				detail, remedy, _ := strings.Cut(warning, "; ")
				checks = append(checks, server.Check{Name: "settings", Status: checkWarn, Detail: detail, Remedy: remedy})
			}
			if len(l.Config.Vaults) > 1 && g.flags.Vault == "" {
				checks = append(checks, diagnoseEach(ctx, l, live)...)
			} else {
				checks = append(checks, srv.Diagnose(asCommand(ctx), live)...)
			}
			checks = append(checks, diagnoseHTTP(l)...)
			return nil
		})
	}
	if err != nil {
		checks = append(checks, server.Check{Name: "settings", Status: checkFail, Detail: err.Error(),
			Remedy: "correct this and run doctor again; the other checks need valid settings"})
	}
	return checks
}

// diagnoseEach checks each of several vaults, and puts its name before each finding.
func diagnoseEach(ctx context.Context, l loaded, live bool) (checks []server.Check) {
	if live {
		return []server.Check{{Name: "vault", Status: checkFail,
			Detail: "--live writes to a vault, and there are several", Remedy: "choose one with --vault"}}
	}
	for _, name := range slices.Sorted(maps.Keys(l.Config.Vaults)) {
		l.Config.Vault = name
		var found []server.Check
		if err := l.withServer(func(srv *server.Server) error {
			found = srv.Diagnose(asCommand(ctx), false)
			return nil
		}); err != nil {
			found = append(found, server.Check{Name: "settings", Status: checkFail, Detail: err.Error()})
		}
		for _, check := range found {
			check.Detail = name + ": " + check.Detail
			checks = append(checks, check)
		}
	}
	return checks
}

func diagnoseHTTP(l loaded) []server.Check {
	http := l.Config.HTTP
	if l.Token == "" && len(http.Tokens) == 0 && cmp.Or(http.Access.TeamDomain, http.Access.Audience) == "" {
		return []server.Check{{Name: "http", Status: checkOK, Detail: "not set up; only remote clients need it"}}
	}
	if err := checkHTTP(l); err != nil {
		return []server.Check{{Name: "http", Status: checkFail, Detail: err.Error(), Remedy: "correct this before running the http command; stdio is not affected"}}
	}
	checks := []server.Check{{Name: "http", Status: checkOK, Detail: "ready to listen on " + http.Listen}}
	if len(http.AllowedHosts) == 0 {
		checks = append(checks, server.Check{Name: "http", Status: checkWarn,
			Detail: "requests through a tunnel would get 403", Remedy: "add the tunnel's public name to http.allowedHosts"})
	}
	return checks
}

func printChecks(out io.Writer, checks []server.Check) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, check := range checks {
		fmt.Fprintf(table, "%s\t%s\t%s\n", check.Status, check.Name, printable(strings.ReplaceAll(check.Detail, "\n", "; ")))
		if check.Remedy != "" {
			fmt.Fprintf(table, "\t\t-> %s\n", printable(check.Remedy))
		}
	}
	fmt.Fprintf(table, "\n%s, %s.\n", count(countChecks(checks, checkFail), "failure"), count(countChecks(checks, checkWarn), "warning"))
	return table.Flush()
}

func countChecks(checks []server.Check, status string) int {
	n := 0
	for _, check := range checks {
		if check.Status == status {
			n++
		}
	}
	return n
}
