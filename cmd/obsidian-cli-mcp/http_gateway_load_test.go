package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/auth"
)

var gatewayVaults = []string{"okapi", "quagga", "tapir"}

// gateway is 32 callers, each with its own token and one of three vaults. One in
// eight is under review. A vault's name is in all its notes, so that a leak shows.
type gateway struct {
	*httpProcess
	notes  int
	tokens []string

	mu           sync.Mutex
	calls        int
	acknowledged map[string][]string // the appends that must be there, by vault
	waiting      []string
	approvals    int
}

func vaultOf(caller int) string   { return gatewayVaults[caller%len(gatewayVaults)] }
func underReview(caller int) bool { return caller%8 == 0 }

// gatewaySettings differ from one round to the next in profiles' names, rules and rates.
// In every round Private is hidden, by paths or else by vaultPaths.
func gatewaySettings(round int) string {
	var out strings.Builder
	fmt.Fprintf(&out, "backend: files\nrateLimit: {perMinute: %d, burst: 1000000}\nvaults:\n", 100000000+round)
	for _, name := range gatewayVaults {
		fmt.Fprintf(&out, "  %s: ./%[1]s\n", name)
	}
	out.WriteString("http:\n  tokens:\n")
	for id := range loadConnections {
		fmt.Fprintf(&out, "    - {name: caller%d, file: caller%[1]d.token, profile: %s-%t-%d}\n", id, vaultOf(id), underReview(id), round)
	}
	out.WriteString("profiles:\n")
	for _, name := range gatewayVaults {
		for _, review := range []bool{false, true} {
			rules := []string{"paths: {deny: [Private]}", "vaultPaths: {" + name + ": {deny: [Private]}}"}[round%2]
			fmt.Fprintf(&out, "  %s-%t-%d: {vaults: [%[1]s], review: %[2]t, %[4]s}\n", name, review, round, rules)
		}
	}
	return out.String()
}

func startGateway(t testing.TB, notes int) *gateway {
	site := newHTTPSite(t, "")
	g := &gateway{notes: notes, acknowledged: map[string][]string{}}
	for id := range loadConnections {
		g.tokens = append(g.tokens, auth.NewToken())
		site.write(fmt.Sprintf("caller%d.token", id), g.tokens[id])
	}
	for _, name := range gatewayVaults {
		writeLoadVault(site, name, name, notes)
		for topic := range 100 {
			site.write(fmt.Sprintf("%s/Private/%d.md", name, topic), fmt.Sprintf("topic%d zebra\n", topic))
		}
	}
	site.write("remote.yaml", gatewaySettings(0))
	g.httpProcess = site.start("OBSIDIAN_MCP_VAULT=", "HOME="+site.path("home"))
	for id := range gatewayVaults { // so that each is indexed before the clock starts
		g.call(g.tokens[id], "vault_search", `{"query":"topic0"}`)
		g.calls++
	}
	return g
}

// work makes the calls of the plain load, and now and then asks for another's vault.
func (g *gateway) work(id int, done <-chan struct{}, pace <-chan time.Time) {
	own := vaultOf(id)
	for n := id; ; n++ {
		select {
		case <-done:
			return
		case <-pace:
		}
		note, line := (n*31+id*97)%g.notes, fmt.Sprintf("entry-%d-%d", id, n)
		tool, arguments, allowed := "note_read", fmt.Sprintf(`{"path":"Notes/Note %d"}`, note), true
		switch {
		case n%10 == 0:
			tool, arguments = "note_append", fmt.Sprintf(`{"path":"Log %d","content":%q}`, id/12, line)
		case n%10 == 3 || n%10 == 7:
			tool, arguments = "vault_search", fmt.Sprintf(`{"query":"topic%d","limit":10}`, note%100)
		case n%50 == 1:
			arguments, allowed = fmt.Sprintf(`{"path":"Notes/Note 0","vault":%q}`, vaultOf(id+1)), false
		}
		got := g.call(g.tokens[id], tool, arguments)
		leaks := slices.ContainsFunc([]string{vaultOf(id + 1), vaultOf(id + 2), "zebra", "Private"},
			func(word string) bool { return strings.Contains(got.body, word) })
		held := reviewID.FindStringSubmatch(got.body[:min(len(got.body), 4000)])
		if got.status != 200 || got.succeeded() != allowed || leaks || (held != nil) != (tool == "note_append" && underReview(id)) {
			g.t.Errorf("caller %d of %s: %s %s: %+v", id, own, tool, arguments, got)
			return
		}
		g.mu.Lock()
		if g.calls++; tool == "note_append" {
			g.acknowledged[own] = append(g.acknowledged[own], line)
		}
		if held != nil {
			g.waiting = append(g.waiting, held[1])
		}
		g.mu.Unlock()
	}
}

func (g *gateway) approveWaiting() {
	g.mu.Lock()
	ids := g.waiting
	g.waiting, g.approvals = nil, g.approvals+len(ids)
	g.mu.Unlock()
	if len(ids) == 0 {
		return
	}
	if output, err := g.owner(append([]string{"review", "approve"}, ids...)...).CombinedOutput(); err != nil {
		g.t.Errorf("%v: %s", err, output)
	}
}

// run keeps up the load, the reloads and the approvals while more says so, and
// checks the vaults. pace lets each call go.
func (g *gateway) run(pace <-chan time.Time, more func(reloads int) bool) (reloads int) {
	done := make(chan struct{})
	var running sync.WaitGroup
	for id := range loadConnections {
		running.Go(func() { g.work(id, done, pace) })
	}
	running.Go(func() {
		for tick := time.Tick(500 * time.Millisecond); ; g.approveWaiting() {
			select {
			case <-done:
				return
			case <-tick:
			}
		}
	})
	func() {
		defer running.Wait()
		defer close(done)
		for ; more(reloads); reloads++ {
			g.write("next.yaml", gatewaySettings(reloads+1))
			if err := os.Rename(g.path("next.yaml"), g.path("remote.yaml")); err != nil {
				g.t.Fatal(err)
			}
			g.awaitReload(reloaded)
		}
	}()
	g.approveWaiting()
	g.check()
	return reloads
}

func (g *gateway) check() {
	for name, acknowledged := range g.acknowledged {
		var written []string
		for n := range loadConnections / 4 {
			written = append(written, strings.Fields(g.read(fmt.Sprintf("%s/Log %d.md", name, n)))...)
		}
		if slices.Sort(written); !slices.Equal(written, slices.Sorted(slices.Values(acknowledged))) {
			g.t.Errorf("%s has %d appends, and %d were acknowledged", name, len(written), len(acknowledged))
		}
	}
	outcomes := map[string]int{}
	for kind, count := range g.audited(g.tokens...) {
		outcomes[kind[strings.LastIndexByte(kind, ' ')+1:]] += count
	}
	if audited := outcomes["ok"] + outcomes["not_found"] + outcomes["held"]; audited != g.calls ||
		outcomes["approved"] != g.approvals || g.approvals == 0 {
		g.t.Errorf("%d calls and %d approvals, but audited %v", g.calls, g.approvals, outcomes)
	}
}

func TestAGatewayUnderLoadLosesAndLeaksNothing(t *testing.T) {
	t.Parallel()
	g := startGateway(t, 20)
	g.run(time.Tick(5*time.Millisecond), func(reloads int) bool { return reloads < 3 })
}

// BenchmarkHTTPGateway runs the plain load and then the gateway's, with as many notes in each
// vault, a reload every two seconds and approvals twice a second.
// Beside the checks of both, it fails if the gateway answers a tenth fewer calls.
func BenchmarkHTTPGateway(b *testing.B) {
	for b.Loop() {
		plain := plainLoad(b, *loadDuration, *loadBaseline)

		g, unpaced := startGateway(b, loadNotes), make(chan time.Time)
		close(unpaced)
		began, calls, took := time.Now(), 0, time.Duration(0)
		var watching sync.WaitGroup
		watching.Go(func() { watchMemory(b, g.httpProcess, *loadDuration) })
		tick := time.Tick(2 * time.Second)
		reloads := g.run(unpaced, func(int) bool {
			<-tick
			g.mu.Lock()
			calls, took = g.calls, time.Since(began)
			g.mu.Unlock()
			if took < *loadDuration {
				return true
			}
			watching.Wait()
			return false
		})
		own := throughputOf(g.httpProcess, calls, took)
		plain.report(b, "plain-")
		own.report(b, "gateway-")
		b.ReportMetric(float64(reloads), "reloads")
		b.ReportMetric(float64(g.approvals), "approvals")
		own.mustMatch(b, plain)
	}
}
