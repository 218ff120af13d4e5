//go:build unix

package cli

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// livingApp identifies the running Obsidian, or returns "" if there is no proof
// of one. A killed app leaves its lock and its socket behind, so neither counts
// just by being there.
func livingApp() string {
	for _, dir := range settingsDirs() {
		// Flatpak numbers its processes apart from ours.
		if !strings.Contains(dir, "/.var/app/") && lockHolderLives(dir+"/SingletonLock") {
			return identify(dir + "/SingletonLock")
		}
	}
	dirs := []string{getenv("HOME")}
	if session := getenv("XDG_RUNTIME_DIR"); session != "" {
		dirs = append(dirs, session, session+"/.flatpak/md.obsidian.Obsidian/xdg-run")
	}
	for _, dir := range dirs {
		if conn, err := net.DialTimeout("unix", dir+"/"+socketName, time.Second); err == nil {
			conn.Close()
			return identify(dir + "/" + socketName)
		}
	}
	return ""
}

// lockHolderLives reads Chromium's single-instance lock, a link to "host-pid".
func lockHolderLives(lock string) bool {
	holder, err := os.Readlink(lock)
	if err != nil {
		return false
	}
	host, _ := os.Hostname()
	number, here := strings.CutPrefix(holder, host+"-")
	pid, err := strconv.Atoi(number)
	return here && err == nil && pid > 0 && syscall.Kill(pid, 0) == nil
}

// identify tells a file from the one that the next run of the app makes in its place.
func identify(path string) string {
	info, err := os.Lstat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(path, info.ModTime().UnixNano())
}

// detach keeps a signal to our process group from reaching a launcher that has become the app.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// giveStdin gives the CLI a pipe that stays open until it exits. With a closed
// stdin it may exit in silence, and it would swallow an inherited one.
func giveStdin(cmd *exec.Cmd) error {
	_, err := cmd.StdinPipe()
	return err
}
