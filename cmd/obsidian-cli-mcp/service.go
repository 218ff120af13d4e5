package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cmd/obsidian-cli-mcp/internal/settings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/deploy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
)

// serviceFlags holds what the service subcommands share.
type serviceFlags struct {
	*globals
	name, manager, listen string
	print                 bool
}

func newServiceCommand(g *globals) *cobra.Command {
	f := &serviceFlags{globals: g}
	cmd := &cobra.Command{
		Use:   "service",
		Short: "Keep the HTTP server running in the background",
		Long: `Runs "` + programName + ` http" at login and restarts it if it stops: as a
LaunchAgent on macOS, and as a systemd user unit on Linux. The file records
absolute paths and the vault, and never a secret.`,
		Example: `  obsidian-cli-mcp service install --config ~/.config/obsidian-cli-mcp/remote.yaml
  obsidian-cli-mcp service install --config work.yaml --name work --listen 127.0.0.1:8788
  obsidian-cli-mcp service status --name work`,
		Args: withUsage(cobra.NoArgs),
		RunE: f.action(func(context.Context, io.Writer, serviceManager) error {
			return errors.New("say what to do: service install, service uninstall or service status")
		}),
	}
	flags := cmd.PersistentFlags()
	flags.StringVar(&f.name, "name", "", "a `name` that lets several services stand side by side")
	flags.StringVar(&f.listen, "listen", "", "a loopback `address` and port, in place of http.listen")
	flags.StringVar(&f.manager, "manager", map[string]string{"darwin": "launchd", "linux": "systemd"}[runtime.GOOS], "the service `manager`: launchd or systemd")
	flags.BoolVar(&f.print, "print", false, "only print the service file")
	cmd.AddCommand(
		&cobra.Command{Use: "install", Short: "Install the service, or update it, and start it", Args: cmd.Args, RunE: f.action(f.install)},
		&cobra.Command{Use: "uninstall", Short: "Stop the service and remove it", Args: cmd.Args, RunE: f.action(uninstallService)},
		&cobra.Command{Use: "status", Short: "Say whether it is running; exit 1 if not", Args: cmd.Args, RunE: f.action(f.status)},
	)
	return cmd
}

func (f *serviceFlags) action(act func(context.Context, io.Writer, serviceManager) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		label, err := serviceLabel(f.name)
		if err != nil {
			return err
		}
		manager, err := newServiceManager(f.manager, label)
		if err != nil {
			return err
		}
		if !f.print {
			return act(cmd.Context(), cmd.OutOrStdout(), manager)
		}
		text, err := f.definition(cmd.Context(), manager)
		if err == nil {
			_, err = io.WriteString(cmd.OutOrStdout(), text)
		}
		return err
	}
}

func serviceLabel(name string) (string, error) {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	if len(name) > 64 || strings.ContainsFunc(name, func(r rune) bool { return !strings.ContainsRune(allowed, r) }) {
		return "", fmt.Errorf("--name %q becomes part of a file's name: use at most 64 letters, digits, - and _", name)
	}
	if name == "" {
		return programName, nil
	}
	return programName + "-" + name, nil
}

// definition returns the service file for the present settings.
func (f *serviceFlags) definition(ctx context.Context, manager serviceManager) (string, error) {
	l, err := f.load()
	if err != nil {
		return "", err
	}
	args := []string{"http"}
	if f.listen != "" {
		l.Config.HTTP.Listen = f.listen
		args = append(args, "--listen", f.listen)
	}
	// Check what the service will see, or it would fail and restart for ever.
	hadToken := l.Token != ""
	l.Token = ""
	if err := checkHTTP(l); err != nil {
		err = fmt.Errorf("the service would not start: %w", err)
		if hadToken {
			err = fmt.Errorf("%w\n$%s is not passed to a service, since no secret goes into its file", err, settings.EnvToken)
		}
		if !f.print {
			return "", err
		}
		printWarnings([]string{err.Error()})
	}
	la, err := f.launch(ctx, l)
	if err != nil {
		return "", err
	}
	printWarnings(la.Warnings)
	if l.Config.Vault == "" {
		delete(la.Env, settings.EnvVault) // it is a guess
	}
	return manager.render(deploy.Service{Command: slices.Concat([]string{la.Command}, args, la.Args), Environment: la.Env})
}

func (f *serviceFlags) install(ctx context.Context, out io.Writer, manager serviceManager) error {
	if os.Geteuid() == 0 && os.Getenv("SUDO_USER") != "" {
		return errors.New("the service belongs to your own login; run this again without sudo")
	}
	text, err := f.definition(ctx, manager)
	if err != nil {
		return err
	}
	if err := writePrivate(manager.file(), text); err != nil {
		return err
	}
	if err := manager.start(ctx); err != nil {
		return fmt.Errorf("wrote %s but could not start it: %w", manager.file(), err)
	}
	_, err = fmt.Fprintf(out, "Installed and started %s\nLog: %s\n", manager.file(), manager.log())
	return err
}

func uninstallService(ctx context.Context, out io.Writer, manager serviceManager) error {
	if !isInstalled(out, manager) {
		return nil
	}
	if err := manager.remove(ctx); err != nil {
		return err
	}
	_, err := fmt.Fprintf(out, "Stopped and removed %s\n", manager.file())
	return err
}

func (f *serviceFlags) status(ctx context.Context, out io.Writer, manager serviceManager) error {
	if !isInstalled(out, manager) {
		return errReported
	}
	state, running, err := manager.state(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "State: %s\nFile: %s\nLog: %s\n", state, manager.file(), manager.log())
	err = f.withServer(func(srv *server.Server) error {
		waiting, err := (&reviewer{reviewFlags: &reviewFlags{globals: f.globals}, server: srv}).reviews(ctx, false)
		if err == nil {
			fmt.Fprintf(out, "Waiting for review: %d\n", len(waiting))
		}
		return err
	})
	if err != nil { // the status is the service's, which may have other settings
		printWarnings([]string{"cannot tell how many changes wait for review: " + err.Error()})
	}
	if !running {
		return errReported
	}
	return nil
}

func isInstalled(out io.Writer, manager serviceManager) bool {
	_, err := os.Lstat(manager.file())
	if errors.Is(err, fs.ErrNotExist) {
		fmt.Fprintf(out, "Not installed: there is no %s\n", manager.file())
		return false
	}
	return true
}
