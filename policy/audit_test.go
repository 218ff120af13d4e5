package policy

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

func openAudit(t testing.TB, path string) *Audit {
	audit := NewAudit(path)
	t.Cleanup(func() { _ = audit.Close() })
	return audit
}

func writeRecords(t testing.TB, audit *Audit, records ...Record) {
	t.Helper()
	for _, record := range records {
		if err := audit.Write(record); err != nil {
			t.Error(err)
		}
	}
}

func auditedTools(t *testing.T, path string) (tools []string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for text := range bytes.Lines(data) {
		line := auditLine{Tool: "(torn)"}
		_ = json.Unmarshal(text, &line)
		tools = append(tools, line.Tool)
	}
	return tools
}

func TestAuditWritesFormatVersion1(t *testing.T) {
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	at := time.Date(2026, 3, 1, 10, 30, 0, 250e6, time.FixedZone("", 3600))
	writeRecords(t, openAudit(t, path),
		Record{Time: at, Transport: "stdio", Caller: "local", Tool: "vault_search", Outcome: "ok", Duration: 1250 * time.Microsecond},
		Record{Time: at, Transport: "http", Caller: "phone", Tool: "note_append", Paths: []string{"日記/Plan.md"}, DryRun: true, Outcome: "ok", ChangeID: "c1", Duration: 12 * time.Millisecond},
		Record{Time: at, Transport: "http", Outcome: "unauthorized", Reason: "unknown token", Address: "203.0.113.7"},
		Record{Time: at, Transport: "http", Outcome: "unauthorized", Reason: "summary", Count: 940},
	)
	got, _ := os.ReadFile(path)
	want, err := os.ReadFile("testdata/audit-v1.jsonl")
	if err != nil || !bytes.Equal(got, bytes.ReplaceAll(want, []byte("\r"), nil)) {
		t.Errorf("the format changed (%v):\n%s", err, got)
	}
}

func FuzzAuditLineIsOneBoundedLine(f *testing.F) {
	for _, text := range []string{"", "a", "\x00", "<", `"`, "\n{\"v\":1}\n", "\xff", "😀", "\u2028"} {
		f.Add(text, uint16(1))
		f.Add(text, uint16(9000))
	}
	f.Fuzz(func(t *testing.T, text string, times uint16) {
		text = strings.Repeat(text[:min(len(text), 64)], int(times))
		paths := slices.Repeat([]string{text}, 5000)
		line, err := Record{Transport: text, Caller: text, Tool: text, Paths: paths, Outcome: text, ChangeID: text, Reason: text, Address: text}.line()
		var parsed auditLine
		if err != nil || len(line) > 8<<10 || bytes.IndexByte(line, '\n') != len(line)-1 || json.Unmarshal(line, &parsed) != nil {
			t.Fatalf("%d bytes, %v: %.200s", len(line), err, line)
		}
		if len(parsed.Paths) == 0 || len(parsed.Paths)+parsed.MorePaths != len(paths) {
			t.Errorf("%d paths and %d more, of %d", len(parsed.Paths), parsed.MorePaths, len(paths))
		}
	})
}

func TestAuditIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no file modes")
	}
	path := filepath.Join(t.TempDir(), "state", "audit.jsonl")
	for range 2 {
		writeRecords(t, openAudit(t, path), Record{})
		for name, want := range map[string]os.FileMode{path: 0o600, filepath.Dir(path): 0o700} {
			if info, err := os.Stat(name); err != nil || info.Mode().Perm() != want {
				t.Errorf("%s: %v, %v", name, info.Mode(), err)
			}
		}
		if err := os.Chmod(path, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAuditLosesNoLineWhileSeveralWritersRotate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	var writers sync.WaitGroup
	for writer := range 4 {
		audit := openAudit(t, path)
		audit.rotateAt = 30000
		writers.Go(func() {
			for n := range 200 {
				writeRecords(t, audit, Record{Tool: strconv.Itoa(writer*200 + n)})
			}
		})
	}
	writers.Wait()
	parts, _ := filepath.Glob(path + ".[0-9]")
	var tools []string
	for _, part := range append(parts, path) {
		tools = append(tools, auditedTools(t, part)...)
	}
	slices.Sort(tools)
	if lines := len(tools); len(parts) < 2 || lines != 800 || len(slices.Compact(tools)) != 800 {
		t.Errorf("%d lines in %d older parts", lines, len(parts))
	}
}

func TestAuditKeepsOnlyTheNewestParts(t *testing.T) {
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	audit := openAudit(t, path)
	audit.rotateAt = 200
	for n := range 10 {
		writeRecords(t, audit, Record{Tool: strconv.Itoa(n)})
	}
	parts, _ := filepath.Glob(path + ".[0-9]")
	var got []string
	for _, part := range append([]string{path}, parts...) {
		got = append(got, auditedTools(t, part)...)
	}
	if want := []string{"9", "8", "7", "6", "5", "4"}; !slices.Equal(got, want) {
		t.Errorf("kept %v", got)
	}
}

func TestAuditCarriesOn(t *testing.T) {
	for name, test := range map[string]struct {
		upset func(t *testing.T, path string) error
		want  []string
	}{
		"after removal": {func(_ *testing.T, path string) error { return os.Remove(path) }, []string{"second"}},
		"after a torn line": {func(_ *testing.T, path string) error {
			return os.Truncate(path, 20)
		}, []string{"(torn)", "second"}},
		"while a stopped process holds the lock": {func(t *testing.T, path string) error {
			lock := flock.New(path + ".lock")
			t.Cleanup(func() { _ = lock.Unlock() })
			return lock.Lock()
		}, []string{"first", "second"}},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "audit.jsonl")
			audit := openAudit(t, path)
			writeRecords(t, audit, Record{Tool: "first"})
			if err := test.upset(t, path); err != nil {
				t.Fatal(err)
			}
			writeRecords(t, audit, Record{Tool: "second"})
			if got := auditedTools(t, path); !slices.Equal(got, test.want) {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestAuditReportsFailureAndRecovers(t *testing.T) {
	path := t.TempDir()
	audit := openAudit(t, path)
	if err := audit.Write(Record{}); err == nil || !strings.Contains(err.Error(), "audit log") {
		t.Errorf("writing to a folder gave %v", err)
	}
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	writeRecords(t, audit, Record{})
}

func BenchmarkAuditWrite(b *testing.B) {
	audit := openAudit(b, filepath.Join(b.TempDir(), "audit.jsonl"))
	for b.Loop() {
		writeRecords(b, audit, Record{Transport: "stdio", Caller: "local", Tool: "note_read", Paths: []string{"Projects/Plan.md"}, Outcome: "ok"})
	}
}
