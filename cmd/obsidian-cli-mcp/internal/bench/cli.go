package main

import (
	"bufio"
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// cliCalls counts how often the cli backend runs Obsidian's command line. The app is played by
// the stand-in, whose speed says nothing about the real one, so nothing here is timed.
func (b *bench) cliCalls(v *vault) error {
	if !b.wants("cli") {
		return nil
	}
	// Short, because the stand-in's socket lies in it and a socket's path is limited.
	home, err := os.MkdirTemp("", "obsidian")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	c := b.ourServer("cli", home)
	standin, err := b.build("./cli/internal/standin", "obsidian")
	if err != nil {
		return err
	}
	c.env = append(c.env, "OBSIDIAN_CLI_BINARY="+standin)
	quit, err := b.launchStandin(standin, c.env, v.root)
	if err != nil {
		return err
	}
	defer quit()
	words, err := v.freshWords(5, allBands...)
	if err != nil {
		return err
	}

	log.Print("counting calls on the CLI route")
	calls := func() int {
		lines, _ := os.ReadFile(filepath.Join(home, "obsidian-calls.jsonl")) // absent until the first call
		return bytes.Count(lines, []byte("\n"))
	}
	add := func(measure string, count, most int) {
		b.report.add(row{"CLI calls " + measure, strconv.Itoa(count), "", fmt.Sprintf("At most %d", most), metIf(count <= most)})
	}
	s := b.start(c, v.root)
	b.searchAll(s, v, words[:1])
	add(fmt.Sprintf("to start and index %d notes", len(v.notes)), calls(), 100)
	s.awaitCache()
	if err := s.close(); err != nil {
		return err
	}
	cold := calls()
	s = b.start(c, v.root)
	b.searchAll(s, v, words[4:])
	add("to start again, and search", calls()-cold, 5)

	// The worst of three, each after a pause long enough for anything cached to be checked again.
	worst := func(job func(round int)) (most int) {
		for round := range 3 {
			before := calls()
			time.Sleep(2 * time.Second)
			job(round)
			time.Sleep(200 * time.Millisecond) // calls made after the answer count too
			most = max(most, calls()-before)
		}
		return most
	}
	add("for a search of an unchanged vault", worst(func(round int) { b.searchAll(s, v, words[1+round:2+round]) }), 1)
	add("for a read", worst(func(int) {
		path := v.anyNote()
		var got queryResult
		s.fail(s.call(request{"note_read", arguments{"path": path}}).decode(&got))
		b.report.check(s.err != nil || v.isTextOf(path, got), "the CLI route misread %s", path)
	}), 2)
	add("for a small edit", worst(func(round int) {
		entry := fmt.Sprintf("- entry %d through the CLI\n", round)
		s.call(c.append(logPath, entry))
		b.report.check(s.err != nil || strings.Count(v.read(logPath), entry) == 1, "the CLI route did not append %q exactly once", entry)
	}), 4)
	if err := s.close(); err != nil {
		return err
	}
	return v.resetLog()
}

func (b *bench) launchStandin(binary string, env []string, vault string) (quit func(), err error) {
	app := exec.CommandContext(b.ctx, binary, "standin:launch", vault)
	app.Env, app.Stderr = append(append(os.Environ(), env...), "STANDIN_ENDS_WITH_STDIN=1"), os.Stderr
	stdin, err := app.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := app.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := app.Start(); err != nil {
		return nil, err
	}
	quit = func() {
		stdin.Close()
		_ = app.Wait() // it has said on stderr whatever went wrong
	}
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
		quit()
		return nil, fmt.Errorf("the stand-in did not start: %w", err)
	}
	return quit, nil
}
