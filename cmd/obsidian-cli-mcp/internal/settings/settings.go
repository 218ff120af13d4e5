// Package settings turns the settings file, the environment and the flags into
// a server.Config. Flags beat the environment, which beats the file.
package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	"github.com/knadh/koanf/providers/confmap"
	"github.com/knadh/koanf/providers/rawbytes"
	"github.com/knadh/koanf/v2"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
)

// FileName is the settings file that is looked for in the working directory.
const FileName = ".obsidianmcprc.yaml"

// The environment variables that the program reads.
const (
	EnvConfig   = "OBSIDIAN_MCP_CONFIG"
	EnvVault    = "OBSIDIAN_MCP_VAULT"
	EnvBinary   = "OBSIDIAN_CLI_BINARY"
	EnvToken    = "OBSIDIAN_MCP_TOKEN"
	EnvStateDir = "OBSIDIAN_MCP_STATE_DIR"
)

// Flags are the global flags. An empty one was not given.
type Flags struct {
	Config, Vault, Backend, Preset string
	// Untrusted holds a named file to the limits of one that was merely found.
	Untrusted bool
}

// Sources is everything that settings depend on, apart from files.
type Sources struct {
	Flags  Flags
	Getenv func(string) string
	// Dir is the working directory and Home the user's folder. Either may be
	// empty if it is not known.
	Dir, Home string
}

// Settings is the outcome of Load. Its paths are absolute.
type Settings struct {
	Config server.Config
	// Path is the settings file, or "" if there is none.
	Path string
	// Text is what that file held.
	Text []byte
	// Untrusted says that the file was held to the limits of a found one.
	Untrusted bool
	StateDir  string
	Token     string
	Warnings  []string
}

// Load reads and checks the settings. Values that only the server can judge,
// such as tool names, are left to server.New.
func Load(src Sources) (Settings, error) {
	return load(src, func(s *Settings) (err error) {
		if err := s.locate(src); err != nil || s.Path == "" {
			return err
		}
		if s.Text, err = readFile(s.Path, s.Untrusted); err != nil {
			return fmt.Errorf("%s: %w", s.Path, err)
		}
		return nil
	})
}

// load is Load with the file that find gives.
func load(src Sources, find func(*Settings) error) (Settings, error) {
	s := Settings{Config: server.DefaultConfig(), Token: src.env(EnvToken)}
	var err error
	if s.StateDir, err = src.here().path(src.env(EnvStateDir)); err != nil {
		return Settings{}, fmt.Errorf("%s: %w", EnvStateDir, err)
	}
	if err := find(&s); err != nil {
		return Settings{}, err
	}
	if s.Path != "" {
		if err := s.loadFile(src.Home); err != nil {
			return Settings{}, fmt.Errorf("%s: %w", s.Path, err)
		}
	}
	if err := s.override(src); err != nil {
		return Settings{}, err
	}
	return s, nil
}

func (src Sources) env(name string) string { return strings.TrimSpace(src.Getenv(name)) }

func (src Sources) here() base { return base{dir: src.Dir, home: src.Home} }

// locate picks the settings file.
func (s *Settings) locate(src Sources) (err error) {
	named, origin := src.Flags.Config, "--config"
	if named == "" {
		named, origin = src.env(EnvConfig), EnvConfig
	}
	if named != "" {
		s.Untrusted = src.Flags.Untrusted
		if s.Path, err = src.here().path(named); err != nil {
			return fmt.Errorf("%s: %w", origin, err)
		}
		if _, err := os.Stat(s.Path); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s names %s, which does not exist; correct the path, or leave it out to use the defaults", origin, s.Path)
		}
		return nil
	}
	if src.Dir == "" {
		return nil
	}
	// Lstat, so that a broken link is an error rather than a lapse into the defaults.
	found := filepath.Join(src.Dir, FileName)
	if _, err := os.Lstat(found); err == nil {
		s.Path, s.Untrusted = found, true
		return nil
	}
	for _, near := range []string{".obsidianmcprc.yml", ".obsidianmcprc", FileName + ".txt"} {
		if _, err := os.Lstat(filepath.Join(src.Dir, near)); err == nil {
			s.warn("%s is not read; rename it to %s", filepath.Join(src.Dir, near), FileName)
		}
	}
	return nil
}

// loadFile applies the file alone, so that it is judged by what it says and
// not by what a flag happens to cover.
func (s *Settings) loadFile(home string) error {
	if err := apply(&s.Config, rawbytes.Provider(s.Text), parser{}); err != nil {
		return err
	}
	if err := (base{dir: filepath.Dir(s.Path), home: home}).anchor(&s.Config); err != nil {
		return err
	}
	if s.Untrusted {
		if err := s.restrict(home); err != nil {
			return err
		}
	}
	for _, root := range s.Config.Imports.AllowedRoots {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			s.warn("imports.allowedRoots: there is no folder at %s; create it, or take it off the list", root)
		}
	}
	return nil
}

// override applies the environment, then the flags. The table is explicit
// because koanf's keys are case-sensitive and variables' names are not.
func (s *Settings) override(src Sources) error {
	values := map[string]any{}
	for _, o := range []struct {
		origin, key, value string
		resolve            func(string) (string, error)
	}{
		{EnvVault, "vault", src.env(EnvVault), src.here().nameOrPath},
		{EnvBinary, "obsidian.binary", src.env(EnvBinary), src.here().nameOrPath},
		{"--vault", "vault", src.Flags.Vault, src.here().nameOrPath},
		{"--backend", "backend", src.Flags.Backend, oneOf("backend")},
		{"--preset", "preset", src.Flags.Preset, oneOf("preset")},
	} {
		if o.value == "" {
			continue
		}
		value, err := o.resolve(o.value)
		if err != nil {
			return fmt.Errorf("%s: %w", o.origin, err)
		}
		values[o.key] = value
	}
	return apply(&s.Config, confmap.Provider(values, "."), nil)
}

func oneOf(key string) func(string) (string, error) {
	return func(value string) (string, error) { return value, checkChoice(value, Choices(key)) }
}

// apply lays one source over config. Keys that it leaves out keep their values.
func apply(config *server.Config, provider koanf.Provider, parser koanf.Parser) error {
	k := koanf.New(".")
	if err := k.Load(provider, parser); err != nil {
		return err
	}
	return k.UnmarshalWithConf("", config, koanf.UnmarshalConf{
		Tag: "json",
		DecoderConfig: &mapstructure.DecoderConfig{
			DecodeHook:  mapstructure.StringToTimeDurationHookFunc(),
			ErrorUnused: true,
			ZeroFields:  true, // a list replaces the default instead of overlaying it
			Result:      config,
		},
	})
}

func (s *Settings) warn(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

func configType() reflect.Type { return reflect.TypeFor[server.Config]() }
