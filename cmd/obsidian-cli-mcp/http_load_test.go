package main

import (
	"flag"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	loadConnections = 32
	loadNotes       = 1000
)

var (
	loadDuration = flag.Duration("load.time", time.Minute, "how long each load runs")
	loadBaseline = flag.String("load.baseline", "", "another build of the program, whose plain load this one's loads are compared with")
)

// loadClient is one connection's share of the load.
type loadClient struct {
	reads, writes []time.Duration
	appended      []string
}

// run makes seven reads, two searches and one append in every ten calls. Four
// connections share each note that is appended to.
func (c *loadClient) run(p *httpProcess, id int, until time.Time) {
	token := []string{p.ann, p.bob}[id%2]
	for n := id; time.Now().Before(until); n++ {
		note := (n*31 + id*97) % loadNotes
		tool, arguments, times := "note_read", fmt.Sprintf(`{"path":"Notes/Note %d"}`, note), &c.reads
		switch n % 10 {
		case 0:
			line := fmt.Sprintf("entry-%d-%d", id, n)
			c.appended = append(c.appended, line)
			tool, arguments, times = "note_append", fmt.Sprintf(`{"path":"Log %d","content":%q}`, id/4, line), &c.writes
		case 3, 7:
			tool, arguments = "vault_search", fmt.Sprintf(`{"query":"topic%d","limit":10}`, note%100)
		}
		began := time.Now()
		if got := p.call(token, tool, arguments); !got.succeeded() {
			p.t.Errorf("%s %s: %+v", tool, arguments, got)
			return
		}
		*times = append(*times, time.Since(began))
	}
}

const ampleRate = "rateLimit: {perMinute: 100000000, burst: 1000000}\n"

// writeLoadVault fills a folder with notes that all hold mark, and with the empty logs.
func writeLoadVault(site *httpSite, folder, mark string, notes int) {
	for n := range notes {
		site.write(fmt.Sprintf("%s/Notes/Note %d.md", folder, n), fmt.Sprintf("# Note %d\n\nAbout topic%d in %s; see [[Note %d]].\n\n%s",
			n, n%100, mark, n/2, strings.Repeat("A line of ordinary prose.\n", 80)))
	}
	for n := range loadConnections / 4 {
		site.write(fmt.Sprintf("%s/Log %d.md", folder, n), "")
	}
}

// BenchmarkHTTPLoad fails on a failed call, a lost or repeated write, a
// missing audit line, or memory that keeps growing. With -load.baseline it also
// fails if this build answers a tenth fewer calls than that one.
func BenchmarkHTTPLoad(b *testing.B) {
	for b.Loop() {
		var baseline throughput
		if *loadBaseline != "" {
			baseline = plainLoad(b, *loadDuration, *loadBaseline)
			baseline.report(b, "baseline-")
		}
		own := plainLoad(b, *loadDuration, "")
		own.report(b, "")
		own.mustMatch(b, baseline)
	}
}

// throughput is calls a second, and the server's processor time for each in microseconds.
type throughput struct{ rate, cpu float64 }

func throughputOf(p *httpProcess, calls int, duration time.Duration) throughput {
	return throughput{float64(calls) / duration.Seconds(), float64(p.cpu.Microseconds()) / float64(calls)}
}

func (t throughput) report(b *testing.B, prefix string) {
	b.ReportMetric(t.rate, prefix+"calls/s")
	b.ReportMetric(t.cpu, prefix+"cpu-us/call")
}

func (t throughput) mustMatch(b *testing.B, other throughput) {
	if t.rate < 0.9*other.rate {
		b.Errorf("over a tenth slower: %.0f calls a second at %.0f µs each, against %.0f at %.0f", t.rate, t.cpu, other.rate, other.cpu)
	}
}

// plainLoad has two callers work on one vault, served by this program or another build of it.
func plainLoad(b *testing.B, duration time.Duration, build string) throughput {
	site := newHTTPSite(b, twoTokens+ampleRate)
	site.build = build
	writeLoadVault(site, "vault", "vault", loadNotes)
	p := site.start()

	clients, until := make([]loadClient, loadConnections), time.Now().Add(duration)
	var running sync.WaitGroup
	for id := range clients {
		running.Go(func() { clients[id].run(p, id, until) })
	}
	watchMemory(b, p, duration)
	running.Wait()
	return throughputOf(p, checkLoad(b, p, clients), duration)
}

func watchMemory(b *testing.B, p *httpProcess, duration time.Duration) {
	var memory []float64
	for quarter := 1; quarter <= 4; quarter++ {
		time.Sleep(duration / 4)
		memory = append(memory, residentMB(b, p.process.Pid))
		b.ReportMetric(memory[quarter-1], fmt.Sprintf("MB@%.0fs", duration.Seconds()/4*float64(quarter)))
	}
	if memory[3] > 1.25*memory[0] {
		b.Errorf("memory grew: %v MB", memory)
	}
}

func checkLoad(b *testing.B, p *httpProcess, clients []loadClient) (calls int) {
	var all loadClient
	for _, client := range clients {
		all.reads = append(all.reads, client.reads...)
		all.writes = append(all.writes, client.writes...)
		all.appended = append(all.appended, client.appended...)
	}
	calls, audited := len(all.reads)+len(all.writes), 0
	for kind, count := range p.audited() {
		if strings.HasSuffix(kind, " ok") {
			audited += count
		}
	}
	var written []string
	for n := range loadConnections / 4 {
		written = append(written, strings.Fields(p.read(fmt.Sprintf("vault/Log %d.md", n)))...)
	}
	slices.Sort(written)
	slices.Sort(all.appended)
	if !slices.Equal(written, all.appended) || audited != calls || len(all.writes) == 0 {
		b.Fatalf("%d of %d appends are there; %d of %d calls were audited", len(written), len(all.appended), audited, calls)
	}
	b.ReportMetric(float64(calls), "calls")
	b.ReportMetric(float64(len(all.writes)), "appends")
	for kind, times := range map[string][]time.Duration{"read": all.reads, "append": all.writes} {
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2].Seconds()*1000, kind+"-p50-ms")
		b.ReportMetric(times[len(times)*99/100].Seconds()*1000, kind+"-p99-ms")
	}
	return calls
}

func residentMB(b *testing.B, pid int) float64 {
	output, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	kilobytes, _ := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
	if err != nil || kilobytes == 0 {
		b.Errorf("ps gave %q, %v", output, err)
	}
	return kilobytes / 1024
}
