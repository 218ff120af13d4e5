package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// procValue reads what follows "name:" in a file under /proc, or gives "".
func procValue(file, name string) string {
	text, _ := os.ReadFile(file) // absent on systems other than Linux
	for line := range strings.Lines(string(text)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// peakWhileRunning asks /proc, because on Linux the figure given at exit includes the parent's memory.
func peakWhileRunning(pid int) int64 { return statusBytes(pid, "VmHWM") }

func statusBytes(pid int, name string) int64 {
	kilobytes, _ := strconv.ParseInt(strings.TrimSuffix(procValue(fmt.Sprintf("/proc/%d/status", pid), name), " kB"), 10, 64)
	return kilobytes << 10
}

// cpuTime is the processor time that a process has used so far.
func cpuTime(pid int) (used time.Duration, known bool) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, thread := range threads {
		var running time.Duration
		text, _ := os.ReadFile(thread)
		if _, err := fmt.Sscan(string(text), &running); err == nil {
			used += running
		}
	}
	if used > 0 {
		return used, true
	}
	if text, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); err == nil {
		var user, system time.Duration // in hundredths of a second
		fields := strings.Fields(string(text[strings.LastIndexByte(string(text), ')')+1:]))
		_, err := fmt.Sscan(fields[11]+" "+fields[12], &user, &system)
		return (user + system) * 10 * time.Millisecond, err == nil
	}
	out, _ := exec.Command("ps", "-o", "time=", "-p", strconv.Itoa(pid)).Output() // macOS: minutes:seconds
	used, err := time.ParseDuration(strings.Replace(strings.TrimSpace(string(out)), ":", "m", 1) + "s")
	return used, err == nil
}

// cpuDuring is the processor time that the server uses while the client waits.
func (s *session) cpuDuring(wait time.Duration) (used time.Duration, known bool) {
	if s.err != nil {
		return 0, false
	}
	before, _ := cpuTime(s.cmd.Process.Pid)
	time.Sleep(wait)
	after, known := cpuTime(s.cmd.Process.Pid)
	return after - before, known
}

func describeMachine() string {
	parts := []string{fmt.Sprintf("%s/%s, %d cores", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())}
	if model := procValue("/proc/cpuinfo", "model name"); model != "" {
		parts = append(parts, model)
	}
	parts = append(parts, runtime.Version())
	for _, tool := range [][2]string{{"node", "Node.js "}, {"rg", ""}} {
		if out, err := exec.Command(tool[0], "--version").Output(); err == nil {
			version, _, _ := strings.Cut(string(out), "\n")
			parts = append(parts, tool[1]+strings.TrimSpace(version))
		}
	}
	return "Machine: " + strings.Join(parts, ", ") + "."
}
