package main

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// cache measures what the index's cache is for, on a vault that may take mostMemory when warm.
func (b *bench) cache(v *vault, mostMemory int64) error {
	if !b.wants("cache") {
		return nil
	}
	at := fmt.Sprintf("At %d notes: ", len(v.notes))
	if err := b.firstStart(v, at); err != nil {
		return err
	}
	size := folderSize(b.ours.cache)
	b.report.add(row{
		at + "size of the cache", megabytes(size), fmt.Sprintf("%.2f× the notes' text", float64(size)/float64(v.bytes)),
		"Under 2×", metIf(size > 0 && size < 2*int64(v.bytes)),
	})
	if err := b.secondCall(v, at); err != nil {
		return err
	}
	words, err := v.freshWords(b.samples, allBands...)
	if err != nil {
		return err
	}
	s := b.start(b.ours, v.root)
	b.searchAll(s, v, words)
	if s.err == nil {
		if private := privateMemory(s.cmd.Process.Pid); private > 0 {
			b.report.add(row{
				at + "private memory of a warm server, after searches", megabytes(private), "",
				"At most " + megabytes(mostMemory), metIf(private <= mostMemory),
			})
		}
	}
	return errors.Join(b.underLoad(s, v, words, at), s.close(), v.resetLog())
}

// firstStart races for a common word, which another server may answer from a part of the vault.
func (b *bench) firstStart(v *vault, at string) error {
	words, err := v.freshWords(3, common)
	if err != nil {
		return err
	}
	var all []figures
	for _, c := range append(slices.Clone(b.peers), b.ours) {
		f, err := b.runWorkload(c, v, workload{starts: words}, (*session).awaitCache)
		if err != nil {
			return err
		}
		all = append(all, f)
	}
	peers, ours := all[:len(b.peers)], all[len(b.peers)]
	b.report.race(at+"first start ever, to a search of a common word", ours.firstSearch,
		fastest(peers, func(f figures) timings { return f.firstSearch }), 1, "No slower than the faster server")
	b.comparePeaks(at+"peak memory of a first start, writing the cache", ours, peers)
	return nil
}

// awaitCache returns once the server has written and merged its cache, if it keeps one.
func (s *session) awaitCache() {
	var before []string
	for deadline := time.Now().Add(callTimeout); s.cache != "" && s.err == nil; time.Sleep(time.Second) {
		files, _ := filepath.Glob(filepath.Join(s.cache, "vaults", "*", "*", "*", "*.segment*"))
		writing := slices.ContainsFunc(files, func(file string) bool { return filepath.Ext(file) != ".segment" })
		if len(files) > 0 && !writing && slices.Equal(files, before) {
			return
		}
		if before = files; time.Now().After(deadline) {
			s.fail(errors.New("no cache was written"))
		}
	}
}

func folderSize(folder string) (size int64) {
	_ = filepath.Walk(folder, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	})
	return size
}

// secondCall times whole processes, in turn with ripgrep.
func (b *bench) secondCall(v *vault, at string) error {
	words, err := v.freshWords(max(3, b.samples/3), allBands...)
	if err != nil {
		return err
	}
	var ours, rg timings
	for _, w := range words {
		argv := append(b.ours.argv(v.root), "call", "vault_search", "query="+w.text, "limit="+strconv.Itoa(topResults))
		cmd := exec.CommandContext(b.ctx, argv[0], argv[1:]...)
		cmd.Dir, cmd.Env, cmd.Stderr = b.work, b.ours.environment(), os.Stderr
		began := time.Now()
		out, err := cmd.Output()
		if ours = append(ours, time.Since(began)); err != nil {
			return fmt.Errorf("call vault_search: %w", err)
		}
		s := &session{contender: b.ours}
		if b.checkSearch(s, v, w, answer{StructuredContent: out}); s.err != nil {
			return s.err
		}
		if took, _, ok := b.ripgrep(v, w.text); ok {
			rg = append(rg, took)
		}
	}
	b.report.race(at+"a second `call vault_search`, start to exit", ours, rival{"`rg`", rg.median()}, 0.5, "Within 2× `rg`")
	return nil
}

// underLoad searches back to back, first alone and then beside a slow query, writes and a huge new note.
func (b *bench) underLoad(s *session, v *vault, words []word, at string) error {
	const period, folder, writeEvery = 5 * time.Second, "Under load", 100 * time.Millisecond
	log.Print("searching under load")
	defer os.RemoveAll(filepath.Join(v.root, folder))
	for i := range 2000 { // each takes the slow query some milliseconds
		if err := v.write(fmt.Sprintf("%s/%d.md", folder, i), strings.Repeat("a", 18)+"!"); err != nil {
			return err
		}
	}
	var huge strings.Builder
	for i := 0; huge.Len() < 16_000_000; i++ {
		fmt.Fprintf(&huge, "q%dq q%dq, q%dq q%dq; q%dq q%dq q%dq q%dq q%dq q%dq q%dq q%dq: [[q%dq]].\n\n",
			i%7, i%71, i%701, i%7001, i%70001, i%13, i%131, i%1301, i%17, i%173, i%1733, i%17333, i%997)
	}
	huge.WriteString("qlastq\n")
	time.Sleep(2 * time.Second)
	s.call(s.search("qlastq")) // takes the small notes in
	searchFor := func(meanwhile func()) (times timings) {
		for began := time.Now(); time.Since(began) < period && s.err == nil; meanwhile() {
			times = append(times, s.call(s.search(words[len(times)%len(words)].text)).took)
		}
		return times
	}
	idle := searchFor(func() {})

	slow := s.ask("tools/call", s.search(`/^(a+)+(?=b)/`))
	if err := v.write(folder+"/Huge.md", huge.String()); err != nil {
		return err
	}
	var written time.Time
	loaded := searchFor(func() {
		if time.Since(written) > writeEvery {
			written = time.Now()
			s.ask("tools/call", s.append(logPath, "- under load\n"))
		}
	})
	s.send(message{Method: "notifications/cancelled", Params: arguments{"requestId": slow}})
	var found searchResult
	s.fail(s.call(s.search(`"qlastq"`)).decode(&found))
	if s.err != nil {
		return nil //nolint:nilerr // closing the session reports it
	}
	b.report.check(found.Total == 1, "the 16 MB note was not found %v after it was written", period)
	ratio := float64(loaded.percentile99()) / float64(idle.percentile99())
	b.report.add(row{
		at + "search beside a slow query, writes and a new 16 MB note, 99th percentile", showTime(loaded.percentile99()),
		fmt.Sprintf("alone %s; %.1f× as long; slowest %s", showTime(idle.percentile99()), ratio, showTime(slices.Max(loaded))),
		"Within 10×", metIf(ratio <= 10),
	})
	return nil
}

// privateMemory is what a process has resident that is no file's, or 0 on systems other than Linux.
func privateMemory(pid int) int64 { return statusBytes(pid, "RssAnon") }
