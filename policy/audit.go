package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	auditRotateBytes = 16 << 20
	auditKeptFiles   = 5
	auditLockWait    = 250 * time.Millisecond
)

// Audit is a log of JSON lines that several processes can share. Beside the
// log lie its lock, path+".lock", and its older parts, path+".1" and so on.
type Audit struct {
	path     string
	rotateAt int64
	lock     *flock.Flock

	mu   sync.Mutex
	file *os.File
	info fs.FileInfo // of file, when it was opened
	end  int64       // the log's size after our last whole line
}

// NewAudit returns the log at path. Nothing is opened until the first Write.
func NewAudit(path string) *Audit {
	return &Audit{path: path, rotateAt: auditRotateBytes, lock: flock.New(path + ".lock")}
}

// Write appends one line, of at most 8 KiB.
func (a *Audit) Write(record Record) error {
	line, err := record.line()
	if err != nil {
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if err := a.append(line); err != nil {
		return fmt.Errorf("write the audit log: %w", errors.Join(err, a.closeFile()))
	}
	return nil
}

// Close releases the file. A later Write opens it again.
func (a *Audit) Close() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.closeFile()
}

func (a *Audit) append(line []byte) error {
	if a.file == nil {
		if err := a.open(); err != nil {
			return err
		}
	}
	if !a.info.Mode().IsRegular() {
		_, err := a.file.Write(line)
		return err
	}
	// A suspended process may hold the lock for ever. Appending is safe
	// without it, so only rotation has to wait.
	a.letGo()
	locked := a.acquire()
	if locked {
		defer func() { _ = a.lock.Unlock() }()
	}
	defer a.letGo()
	size, err := a.follow()
	if err != nil {
		return err
	}
	if locked && size+int64(len(line)) > a.rotateAt {
		a.rotate()
		if size, err = a.follow(); err != nil {
			return err
		}
	}
	if size != a.end && a.endsMidLine(size) {
		line = append([]byte{'\n'}, line...)
	}
	if _, err := a.file.Write(line); err != nil {
		return err
	}
	a.end = size + int64(len(line))
	return nil
}

// letGo closes the log on Windows, which cannot rotate a file that another process holds open.
func (a *Audit) letGo() {
	if runtime.GOOS == "windows" {
		_ = a.closeFile() // writes are not buffered
	}
}

func (a *Audit) acquire() bool {
	for start := time.Now(); time.Since(start) < auditLockWait; time.Sleep(100 * time.Microsecond) {
		if locked, err := a.lock.TryLock(); locked || err != nil {
			return locked
		}
	}
	return false
}

// follow reopens the log if it has been rotated or removed, and returns its size.
func (a *Audit) follow() (int64, error) {
	if info, err := os.Stat(a.path); a.file != nil && err == nil && os.SameFile(info, a.info) {
		return info.Size(), nil
	}
	_ = a.closeFile()
	if err := a.open(); err != nil {
		return 0, err
	}
	return a.info.Size(), nil
}

func (a *Audit) open() error {
	if err := os.MkdirAll(filepath.Dir(a.path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(a.path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err == nil && runtime.GOOS != "windows" && info.Mode().IsRegular() && info.Mode().Perm()&0o077 != 0 {
		err = file.Chmod(0o600)
	}
	if err != nil {
		return errors.Join(err, file.Close())
	}
	a.file, a.info, a.end = file, info, 0
	return nil
}

// rotate shifts each part to the next number. If the log cannot be moved it
// just grows, and the older parts stay where they are.
func (a *Audit) rotate() {
	_ = a.closeFile()
	part := func(n int) string { return a.path + "." + strconv.Itoa(n) }
	if os.Rename(a.path, part(0)) != nil {
		return
	}
	for n := auditKeptFiles; n > 0; n-- {
		_ = os.Rename(part(n-1), part(n))
	}
}

// endsMidLine detects what a crash or a full disk leaves behind.
func (a *Audit) endsMidLine(size int64) bool {
	var last [1]byte
	_, err := a.file.ReadAt(last[:], size-1)
	return err == nil && last[0] != '\n'
}

func (a *Audit) closeFile() error {
	if a.file == nil {
		return nil
	}
	err := a.file.Close()
	a.file = nil
	return err
}
