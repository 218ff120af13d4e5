package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

// livingApp identifies the running Obsidian, or returns "" if there is no proof
// of one. Chromium keeps others from writing to its lock file while it runs.
func livingApp() string {
	for _, dir := range settingsDirs() {
		lock := filepath.Join(dir, "lockfile")
		file, err := os.OpenFile(lock, os.O_WRONLY, 0)
		if err == nil {
			file.Close()
		} else if info, statErr := os.Lstat(lock); statErr == nil && errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
			return fmt.Sprint(lock, info.ModTime().UnixNano())
		}
	}
	return ""
}

// detach keeps Ctrl-C from reaching a launcher that has become the app.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
}

// giveStdin leaves the CLI with NUL, since an open pipe may keep Obsidian.com from exiting.
func giveStdin(*exec.Cmd) error { return nil }
