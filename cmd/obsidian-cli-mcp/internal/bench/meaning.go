package main

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"log"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const dimensions = 768

// randomEmbeddings is an endpoint with no model, which is enough to time a scan.
func randomEmbeddings() *httptest.Server {
	random := rand.New(rand.NewPCG(1, 1))
	vectors := make([][]byte, 4096)
	for i := range vectors {
		values := make([]int, dimensions)
		for j := range values {
			values[j] = random.IntN(19) - 9
		}
		vectors[i], _ = json.Marshal(values)
	}
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		_ = json.NewDecoder(r.Body).Decode(&request) // no input gives no data, which the server reports
		items := make([]string, len(request.Input))
		for i, text := range request.Input {
			items[i] = fmt.Sprintf(`{"index":%d,"embedding":%s}`, i, vectors[crc32.ChecksumIEEE([]byte(text))%4096])
		}
		_, _ = fmt.Fprintf(w, `{"data":[%s]}`, strings.Join(items, ","))
	}))
}

// meaning times whole searches that compare the query with every passage of a vault.
func (b *bench) meaning() error {
	const notes, sections = 10_000, 10
	if !b.wants("meaning") {
		return nil
	}
	log.Printf("embedding %d passages", notes*sections)
	v := vault{root: filepath.Join(b.work, "meaning")}
	for i := range notes {
		var text strings.Builder
		for j := range sections {
			fmt.Fprintf(&text, "# Part %d of note %d\n%s\n", j, i, strings.Repeat("Long enough to be a passage. ", 8))
		}
		if err := v.write(fmt.Sprintf("%d/%d.md", i%50, i), text.String()); err != nil {
			return err
		}
	}
	endpoint, settings := randomEmbeddings(), filepath.Join(b.work, "meaning.yaml")
	defer endpoint.Close()
	if err := os.WriteFile(settings, fmt.Appendf(nil, "embeddings: {url: '%s/v1', model: random}\n", endpoint.URL), 0o600); err != nil {
		return err
	}
	ours := b.ours
	ours.argv = func(vault string) []string { return append(b.ours.argv(vault), "--config", settings) }
	s := b.start(ours, v.root)
	complete := func(a answer) bool {
		var result struct {
			Total    int
			Warnings []string
		}
		s.fail(a.decode(&result))
		return result.Total > 0 && len(result.Warnings) == 0
	}
	for s.err == nil && !complete(s.call(bestSearch("unwritten"))) && time.Since(s.started) < callTimeout {
		time.Sleep(time.Second)
	}
	var requests []request
	for i := range b.samples {
		requests = append(requests, bestSearch(fmt.Sprint("unwritten", i)))
	}
	answers, times := s.callAll(requests)
	for _, a := range answers {
		b.report.check(complete(a), "a search by meaning gave %.200s", a.text())
	}
	b.report.add(row{
		fmt.Sprintf("`best` by meaning, %d passages of %d dimensions", notes*sections, dimensions),
		showTime(times.median()), "", "Under 100 ms", metIf(times.median() < 100*time.Millisecond),
	})
	return s.close()
}
