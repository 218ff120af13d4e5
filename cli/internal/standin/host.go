package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/dop251/goja"
)

// host is what the scripts build Node's and Obsidian's APIs from.
func (w *window) host(root string) map[string]any {
	return map[string]any{
		"root":    root,
		"join":    join,
		"dirname": path.Dir,
		"exists":  func(name string) bool { _, err := os.Stat(name); return err == nil },
		"stat":    w.stat,
		"realpath": func(name string) string {
			target, err := filepath.EvalSymlinks(name)
			w.check(err, "realpath", name)
			return target
		},
		"readdir": func(name string) *goja.Object {
			entries, err := os.ReadDir(name)
			w.check(err, "scandir", name)
			names := make([]any, len(entries))
			for i, entry := range entries {
				names[i] = entry.Name()
			}
			return w.js.NewArray(names...)
		},
		"read": func(name string) goja.ArrayBuffer {
			data, err := os.ReadFile(name)
			w.check(err, "open", name)
			return w.js.NewArrayBuffer(data)
		},
		"readAt": w.readAt,
		"copy":   w.copy,
		"touch": func(name string, seconds float64) {
			w.check(os.Chtimes(name, time.Time{}, time.UnixMicro(int64(seconds*1e6+0.5))), "utime", name)
		},
		"write":  w.write,
		"mkdir":  func(name string) { w.change("mkdir", name, func() error { return os.MkdirAll(name, 0o755) }) },
		"remove": func(name string) { w.change("unlink", name, func() error { return os.Remove(name) }) },
		"chmod":  func(name string, mode uint32) { w.check(os.Chmod(name, fs.FileMode(mode).Perm()), "chmod", name) },
		"rename": func(from, to string) { w.change("rename", from, func() error { return rename(from, to) }) },

		"identity": identity,

		"encode": w.encode,
		"decode": decode,
		"sha256": func() map[string]any {
			sum := sha256.New()
			return map[string]any{"write": sum.Write, "digest": func() string { return hex.EncodeToString(sum.Sum(nil)) }}
		},
		"gunzip": func(data []byte) goja.ArrayBuffer {
			reader, err := gzip.NewReader(bytes.NewReader(data))
			if err == nil {
				data, err = io.ReadAll(reader)
			}
			if err != nil {
				w.throw("%v", err)
			}
			return w.js.NewArrayBuffer(data)
		},
	}
}

// join keeps a final separator, as Node's does.
func join(parts ...string) string {
	joined := filepath.Join(parts...)
	if strings.HasSuffix(parts[len(parts)-1], "/") && !os.IsPathSeparator(joined[len(joined)-1]) {
		joined += string(filepath.Separator)
	}
	return joined
}

func (w *window) encode(text, encoding string) goja.ArrayBuffer {
	if encoding != "base64" {
		return w.js.NewArrayBuffer([]byte(text))
	}
	data, _ := base64.StdEncoding.DecodeString(text) // Node, too, keeps what it can
	return w.js.NewArrayBuffer(data)
}

func decode(data []byte, encoding string) string {
	if encoding == "base64" {
		return base64.StdEncoding.EncodeToString(data)
	}
	return strings.ToValidUTF8(string(data), "\ufffd")
}

// stat returns mode, size and modification time in Node's terms, or null for a missing file.
func (w *window) stat(name string, follow bool) goja.Value {
	stat := os.Lstat
	if follow {
		stat = os.Stat
	}
	info, err := stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return goja.Null()
	}
	w.check(err, "stat", name)
	kind, known := map[fs.FileMode]int{0: 0o100000, fs.ModeDir: 0o040000, fs.ModeSymlink: 0o120000}[info.Mode().Type()]
	if !known {
		kind = 0o010000
	}
	return w.js.NewArray(kind|int(info.Mode().Perm()), info.Size(), float64(info.ModTime().UnixMicro())/1e3)
}

func (w *window) readAt(name string, buffer []byte, position int64) int {
	file, err := os.Open(name)
	w.check(err, "open", name)
	defer file.Close()
	n, err := file.ReadAt(buffer, position)
	if !errors.Is(err, io.EOF) {
		w.check(err, "read", name)
	}
	return n
}

// copy keeps the file's mode and not its times, as Node's copyFile does on Linux.
func (w *window) copy(from, to string) {
	info, err := os.Stat(from)
	w.check(err, "copyfile", from)
	data, err := os.ReadFile(from)
	w.check(err, "copyfile", from)
	w.write(to, data)
	w.check(os.Chmod(to, info.Mode()), "copyfile", to)
}

// write truncates and then writes, as the app does.
func (w *window) write(name string, data []byte) {
	if w.diskFault == "disk-full" {
		w.check(os.WriteFile(name, data[:len(data)/2], 0o644), "open", name)
	}
	w.change("open", name, func() error { return os.WriteFile(name, data, 0o644) })
}

func (w *window) change(call, name string, do func() error) {
	fault := w.diskFault
	w.diskFault = ""
	switch fault {
	case "read-only":
		w.throw("EACCES: permission denied, %s '%s'", call, name)
	case "disk-full":
		w.throw("ENOSPC: no space left on device, %s '%s'", call, name)
	}
	w.check(do(), call, name)
}

// check throws err in the words that Node would use.
func (w *window) check(err error, call, name string) {
	if err == nil {
		return
	}
	code := "EIO"
	switch {
	case errors.Is(err, fs.ErrNotExist):
		code = "ENOENT"
	case errors.Is(err, fs.ErrPermission):
		code = "EACCES"
	case errors.Is(err, syscall.ENOTDIR):
		code = "ENOTDIR"
	case errors.Is(err, syscall.EISDIR):
		code = "EISDIR"
	case errors.Is(err, syscall.ENAMETOOLONG):
		code = "ENAMETOOLONG"
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		err = errno
	}
	w.throw("%s: %v, %s '%s'", code, err, call, name)
}

// identity stands in for an inode's number: it is the same for every spelling that the disk takes.
func identity(name string) string {
	file, _ := os.Lstat(name) // nil is the same as no file
	siblings, _ := os.ReadDir(filepath.Dir(name))
	for _, sibling := range siblings {
		spelt := filepath.Join(filepath.Dir(name), sibling.Name())
		if other, err := os.Lstat(spelt); err == nil && os.SameFile(file, other) {
			return spelt
		}
	}
	return name
}

// rename also changes a name's case under Wine, as Windows does by itself.
func rename(from, to string) error {
	if runtime.GOOS != "windows" || !strings.EqualFold(from, to) {
		return os.Rename(from, to)
	}
	return errors.Join(os.Rename(from, to+"~"), os.Rename(to+"~", to))
}
