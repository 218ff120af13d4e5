// Bench measures the real binary over stdio, beside two other servers and ripgrep on the same
// vault, and prints the result as Markdown. Run it from the module with `task bench`.
//
// A missed target is reported in the table. A wrong answer also makes the exit status 1.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const allParts = "start,search,typo,idle,regex,queries,append,rename,jobs,limits,cache,growth,cli,relevance,meaning"

type options struct {
	notes, samples      int
	vaultSeed, wordSeed uint64
	vault, binary, only string
	skipPeers, keep     bool
}

// A bench is one run.
type bench struct {
	options
	ctx          context.Context
	module, work string // the module's root, and this run's scratch folder
	ours         contender
	peers        []contender
	report       report
}

func main() {
	var o options
	flag.IntVar(&o.notes, "notes", 6000, "notes in the generated vault; the growth part also uses ten times as many")
	flag.IntVar(&o.samples, "samples", 30, "calls behind each back-to-back median")
	flag.Uint64Var(&o.vaultSeed, "seed", 1, "seed of the generated vault")
	flag.Uint64Var(&o.wordSeed, "words", uint64(time.Now().Unix()), "seed of the query words; new on each run unless given")
	flag.StringVar(&o.vault, "vault", "", "measure a copy of this folder instead of a generated vault")
	flag.StringVar(&o.binary, "binary", "", "measure this binary instead of building one")
	flag.StringVar(&o.only, "only", allParts, "the parts to run")
	flag.BoolVar(&o.skipPeers, "skip-peers", false, "leave out mcpvault and obsidian-mcp, which need Node.js")
	flag.BoolVar(&o.keep, "keep", false, "keep the vaults under .build/bench, for profiling")
	flag.Parse()
	log.SetFlags(log.Ltime)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := (&bench{options: o, ctx: ctx}).run()
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func (o options) wants(parts ...string) bool {
	return slices.ContainsFunc(strings.Split(o.only, ","), func(part string) bool { return slices.Contains(parts, part) })
}

func (o options) check() error {
	for part := range strings.SplitSeq(o.only, ",") {
		if !slices.Contains(strings.Split(allParts, ","), part) {
			return fmt.Errorf("-only has no part %q; the parts are %s", part, allParts)
		}
	}
	if o.notes < 100 || o.samples < 3 || flag.NArg() > 0 {
		return errors.New("give only flags, with -notes at least 100 and -samples at least 3")
	}
	return nil
}

func (b *bench) run() error {
	if err := b.check(); err != nil {
		return err
	}
	gomod, err := b.command("", "go", "env", "GOMOD")
	if err != nil {
		return err
	}
	if b.module = filepath.Dir(strings.TrimSpace(gomod)); !strings.HasSuffix(strings.TrimSpace(gomod), "go.mod") {
		return errors.New("run the benchmark from inside the module")
	}
	// Not the system's temporary folder: that may be in memory, where a durable write costs nothing.
	home := filepath.Join(b.module, ".build", "bench")
	if err := os.MkdirAll(home, 0o755); err != nil {
		return err
	}
	if b.work, err = os.MkdirTemp(home, "run-"); err != nil {
		return err
	}
	if b.keep {
		log.Print("keeping ", b.work)
	} else {
		defer os.RemoveAll(b.work)
	}
	if err := b.prepareContenders(filepath.Join(home, "peers")); err != nil {
		return err
	}
	err = b.measure()
	b.report.print(os.Stdout)
	if err == nil && len(b.report.wrong) > 0 {
		err = fmt.Errorf("%d answers were wrong", len(b.report.wrong))
	}
	return err
}

func (b *bench) measure() error {
	b.report.about = append(b.report.about, describeMachine())
	sharesVault := func(part string) bool { return part != "limits" && part != "relevance" && part != "meaning" }
	if slices.ContainsFunc(strings.Split(b.only, ","), sharesVault) {
		v, err := b.prepareVault("vault", b.vault, b.notes)
		if err != nil {
			return err
		}
		b.report.about = append(b.report.about, v.describe(), fmt.Sprintf("Times are medians. Query words: `-words %d`.", b.wordSeed))
		if err := b.speed(v); err != nil {
			return err
		}
		if err := b.cache(v, 35e6); err != nil {
			return err
		}
		if err := b.growth(v); err != nil {
			return err
		}
		if err := b.cliCalls(v); err != nil {
			return err
		}
	}
	return errors.Join(b.limits(), b.relevance(), b.judgedSets(), b.meaning())
}

func (b *bench) command(dir, name string, args ...string) (string, error) {
	cmd := exec.CommandContext(b.ctx, name, args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %s: %w", name, strings.Join(args, " "), err)
	}
	return string(out), err
}
