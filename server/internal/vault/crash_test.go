//go:build unix

package vault_test

import (
	"bufio"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

// childOrders holds, a line each: the scene's folder, what to do or the step to die at, and the moves.
const childOrders = "VAULT_TEST_CHILD"

// child returns this test binary as a process that runs only TestAWriterInAProcessOfItsOwn.
func (s scene) child(what string, pairs ...string) *exec.Cmd {
	command := exec.CommandContext(s.t.Context(), os.Args[0], "-test.run=^TestAWriterInAProcessOfItsOwn$")
	command.Env = append(os.Environ(), childOrders+"="+strings.Join(append([]string{s.home, what}, pairs...), "\n"))
	return command
}

func TestAWriterInAProcessOfItsOwn(t *testing.T) {
	orders := strings.Split(os.Getenv(childOrders), "\n")
	if len(orders) < 2 {
		t.Skip("runs as a child of the crash tests")
	}
	s, what, pairs := sceneAt(t, orders[0]), orders[1], orders[2:]
	view := s.open(func(step int) error {
		if what == "to and fro" {
			fmt.Println("step")
		}
		if strconv.Itoa(step) != what {
			return nil
		}
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		select {}
	})
	if what == "small files" {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 512, Max: 512}); err != nil {
			t.Fatal(err)
		}
	}
	for {
		if err := moves(view, pairs...); err != nil {
			t.Fatal(err)
		}
		if what != "to and fro" {
			return
		}
		pairs[0], pairs[1] = pairs[1], pairs[0]
	}
}

// killedAt makes the moves in a process that dies before this step, and reports whether it got that far.
func (s scene) killedAt(step int, pairs ...string) bool {
	s.t.Helper()
	output, err := s.child(strconv.Itoa(step), pairs...).CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.Exited()) {
		s.t.Fatalf("%v: %s", err, output)
	}
	return err != nil
}

func (s scene) killRenameAt(step int) {
	s.t.Helper()
	if !s.killedAt(step, "Old.md", "to/New.md") {
		s.t.Fatalf("the rename has no step %d", step)
	}
}

func TestAKillAtEachStepIsRolledBack(t *testing.T) {
	t.Parallel()
	atEachStep(t, []int{202}, func(t *testing.T, notes, step int) {
		before := linkedNotes(notes, "Old")
		s := newScene(t, before)
		s.killRenameAt(step)
		if step > 0 && maps.Equal(s.Snapshot(), before) {
			t.Fatal("the killed process had changed nothing")
		}
		s.wantHistory(s.open(nil))
		s.WantFiles(before)
	})
}

func TestAKillAtAnyMomentLeavesTheVaultWhole(t *testing.T) {
	t.Parallel()
	for _, steps := range []int{23, 27, 37, 43, 44, 61} {
		before, after := linkedNotes(20, "Old"), linkedNotes(20, "New")
		s := newScene(t, before)
		child := s.child("to and fro", "Old.md", "New.md")
		output, err := child.StdoutPipe()
		if err = errors.Join(err, child.Start()); err != nil {
			t.Fatal(err)
		}
		// The child does not wait, so the kill lands somewhere after the step that it names.
		for lines := bufio.NewReader(output); steps > 0; steps-- {
			if line, _ := lines.ReadString('\n'); line != "step\n" {
				t.Fatalf("the child said %q", line)
			}
		}
		_, _ = child.Process.Kill(), child.Wait()
		if s.open(nil); !maps.Equal(s.Snapshot(), after) {
			s.WantFiles(before)
		}
	}
}

func TestAKillDuringRecoveryIsRecoveredToo(t *testing.T) {
	t.Parallel()
	atEachStep(t, nil, func(t *testing.T, notes, step int) {
		before := linkedNotes(notes, "Old")
		s := newScene(t, before)
		s.killRenameAt(notes + 2)
		s.killRenameAt(step)
		s.wantHistory(s.open(nil))
		s.WantFiles(before)
	})
}

func TestAKillAtEachStepOfATangledChangeIsRolledBack(t *testing.T) {
	t.Parallel()
	before := vaulttest.Files{
		"a.md": "A [[b]]", "b.md": "B [[a]]", "n.md": "[[a]] ![[1.png]] ![[2.png]] [[d/x]]",
		"1.png": "same", "2.png": "same", "d/x.md": "[[../n]]", "d/empty/": "", "c.md": "case",
	}
	pairs := []string{"a.md", "t.md", "b.md", "a.md", "t.md", "b.md", "2.png", "3.png", "1.png", "2.png", "d", "e/f", "c.md", "C.md"}
	for step := 0; ; step++ {
		s := newScene(t, before)
		if !s.killedAt(step, pairs...) {
			if step < 10 {
				t.Fatalf("the change took only %d steps", step)
			}
			return
		}
		s.wantHistory(s.open(nil))
		s.WantFiles(before)
	}
}

func TestAFileEditedAfterAKillIsKeptAndBlocksNothing(t *testing.T) {
	t.Parallel()
	for _, edited := range []string{"f1/n001.md", "to/New.md", "Old.md"} {
		before := linkedNotes(3, "Old")
		s := newScene(t, before)
		s.killRenameAt(5)
		s.Write(edited, "typed since")
		view := s.open(nil)
		want := with(before, vaulttest.Files{edited: "typed since"})
		if edited == "Old.md" { // its place is taken, so the moved note stays where it is
			want["to/New.md"] = linkedNotes(0, "to/New")["to/New.md"]
		}
		s.WantFiles(want)
		if err := moves(view, "f0/n000.md", "next.md"); err != nil {
			t.Fatal(err)
		}
		s.wantHistory(view, "applied", "interrupted "+edited)
	}
}

func TestAServerWithAnotherStateFolderRecoversBeforeItWrites(t *testing.T) {
	t.Parallel()
	before := with(linkedNotes(3, "Old"), vaulttest.Files{"x.md": "x"})
	s := newScene(t, before)
	other := sceneAt(t, s.home)
	other.StateDir = filepath.Join(s.home, "other state")
	running := other.open(nil)
	s.killRenameAt(3)
	if err := moves(running, "x.md", "y.md"); err != nil {
		t.Fatal(err)
	}
	want := with(linkedNotes(3, "Old"), vaulttest.Files{"y.md": "x"})
	s.WantFiles(want)
	s.wantHistory(s.open(nil))

	s.killRenameAt(4)
	other.open(nil)
	s.WantFiles(want)
}

func TestAJournalThatCannotBeWrittenStopsTheChange(t *testing.T) {
	t.Parallel()
	before := linkedNotes(20, "Old")
	s := newScene(t, before)
	if output, _ := s.child("small files", "Old.md", "New.md").CombinedOutput(); !strings.Contains(string(output), "the journal cannot be written") {
		t.Fatalf("the child said %s", output)
	}
	s.WantFiles(before)
	s.wantHistory(s.open(nil))
}
