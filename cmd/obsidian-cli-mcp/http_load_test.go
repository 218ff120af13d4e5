package main

import (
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
	loadDuration    = time.Minute
	loadNotes       = 1000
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

// BenchmarkHTTPLoad fails on a failed call, a lost or repeated write, a
// missing audit line, or memory that keeps growing.
func BenchmarkHTTPLoad(b *testing.B) {
	for b.Loop() {
		site := newHTTPSite(b, twoTokens+"rateLimit: {perMinute: 100000000, burst: 1000000}")
		for n := range loadNotes {
			site.write(fmt.Sprintf("vault/Notes/Note %d.md", n),
				fmt.Sprintf("# Note %d\n\nAbout topic%d; see [[Note %d]].\n\n%s", n, n%100, n/2, strings.Repeat("A line of ordinary prose.\n", 80)))
		}
		for n := range loadConnections / 4 {
			site.write(fmt.Sprintf("vault/Log %d.md", n), "")
		}
		p := site.start()

		clients, until := make([]loadClient, loadConnections), time.Now().Add(loadDuration)
		var running sync.WaitGroup
		for id := range clients {
			running.Go(func() { clients[id].run(p, id, until) })
		}
		var memory []float64
		for quarter := 1; quarter <= 4; quarter++ {
			time.Sleep(loadDuration / 4)
			memory = append(memory, residentMB(b, p.process.Pid))
			b.ReportMetric(memory[quarter-1], fmt.Sprintf("MB@%.0fs", loadDuration.Seconds()/4*float64(quarter)))
		}
		running.Wait()
		if memory[3] > 1.25*memory[0] {
			b.Errorf("memory grew: %v MB", memory)
		}
		checkLoad(b, p, clients)
	}
}

func checkLoad(b *testing.B, p *httpProcess, clients []loadClient) {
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
}

func residentMB(b *testing.B, pid int) float64 {
	output, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	kilobytes, _ := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
	if err != nil || kilobytes == 0 {
		b.Errorf("ps gave %q, %v", output, err)
	}
	return kilobytes / 1024
}
