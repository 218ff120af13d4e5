package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts the test binary on PATH under the program's name.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){programName: main})
}

// program returns the real program, not yet started, in an empty working
// directory and home folder, where it can find no Obsidian.
func program(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(programName, args...)
	if cmd.Err != nil {
		t.Fatal(cmd.Err)
	}
	cmd.Dir = t.TempDir()
	cmd.Env = append(isolatedEnv(t.TempDir()), "PATH="+filepath.Dir(cmd.Path), "SYSTEMROOT="+os.Getenv("SYSTEMROOT"))
	return cmd
}

func isolatedEnv(home string) []string {
	return []string{
		"HOME=" + home,
		"USERPROFILE=" + home,
		"APPDATA=" + filepath.Join(home, "AppData", "Roaming"),
		"LOCALAPPDATA=" + filepath.Join(home, "AppData", "Local"),
		"OBSIDIAN_MCP_STATE_DIR=" + filepath.Join(home, "state"),
		"OBSIDIAN_CLI_BINARY=" + filepath.Join(home, "no-obsidian"),
		"GORACE=atexit_sleep_ms=0",
	}
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "scripts"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			for _, pair := range isolatedEnv(home) {
				name, value, _ := strings.Cut(pair, "=")
				env.Setenv(name, value)
			}
			return os.MkdirAll(home, 0o700)
		},
	})
}
