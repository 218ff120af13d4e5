package search

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
)

// lifelike makes notes of about 5 KB in 16 languages of several scripts, each
// with a Zipf vocabulary, and returns the words of each language by frequency.
func lifelike(notes int) (vault, [][]string) {
	random := rand.New(rand.NewPCG(1, 2))
	han := make([]rune, 2500)
	for i := range han {
		han[i] = rune(0x4e00 + 7*i)
	}
	latin := []rune("eeettaaooiinnsshrrdlcumwfgypbvk")
	alphabets := [][]rune{latin, []rune("ооееааиинтсрвлкмдпуяыьгзбчй"), han, append([]rune("éñü"), latin...), latin, []rune("あいうえおかきくけこさしすせそたちつてとなにのはまもらりるれをん"), latin, latin}
	words := make([][]string, 16)
	for language := range words {
		alphabet := alphabets[language%len(alphabets)]
		for rank := range 25000 {
			word := make([]rune, 2+random.IntN(3)+min(5, rank/30))
			if len(alphabet) > 100 {
				word = word[:2]
			}
			for i := range word {
				word[i] = alphabet[random.IntN(len(alphabet))]
			}
			words[language] = append(words[language], string(word))
		}
	}
	zipf, files := rand.NewZipf(random, 1.1, 2, 24999), vault{}
	for i := range notes {
		language, space := words[i%16], " "
		if i%8 == 2 || i%8 == 5 {
			space = ""
		}
		phrase := func(length int) string {
			var s strings.Builder
			for range length {
				s.WriteString(language[zipf.Uint64()] + space)
			}
			return s.String()
		}
		text := fmt.Sprintf("---\ntags: [t%d]\nstatus: s%d\ncreated: 2027-01-03\n---\n", zipf.Uint64()%500, i%5)
		for len(text) < 4700 {
			text += fmt.Sprintf("## %s\n\n%s[[Note %d]] %s.\n\n- [ ] %s\n\n", phrase(3), phrase(40), zipf.Uint64()%uint64(notes/4), phrase(40), phrase(6))
		}
		files[fmt.Sprintf("Folder %d/Note %d.md", i%41, i/4)] = text
	}
	return files, words
}

var sixThousand = sync.OnceValues(func() (vault, [][]string) { return lifelike(6000) })

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func BenchmarkFill(b *testing.B) {
	files, _ := sixThousand()
	before := liveHeap()
	var ix *index.Index
	for b.Loop() {
		ix = files.index()
	}
	b.ReportMetric((liveHeap()-before)/1e6, "MB-held")
	runtime.KeepAlive(ix)
}

func BenchmarkRead(b *testing.B) {
	files, words := sixThousand()
	ix := files.index()
	v := viewOf(ix.Scope(nil))
	searching := func(query func(i int) string) func(int) {
		return func(i int) { mustSearch(b, v, Search{Query: mustParse(b, query(i)), Page: index.Page{Limit: 10}}) }
	}
	always := func(query string) func(int) { return searching(func(int) string { return query }) }
	en := words[0]
	for _, c := range []struct {
		name string
		run  func(i int)
	}{
		{"common", searching(func(i int) string { return en[i%50] })},
		{"middling", searching(func(i int) string { return en[100+i%2000] })},
		{"cyrillic", searching(func(i int) string { return words[1][i%500] })},
		{"han", searching(func(i int) string { return words[2][i%500] })},
		{"kana", searching(func(i int) string { return words[5][i%500] })},
		{"two words", searching(func(i int) string { return en[30+i%100] + " " + en[200+i%99] })},
		{"phrase", searching(func(i int) string { return `"` + en[i%20] + " " + en[i%19] + `"` })},
		{"question", searching(func(i int) string { return "how do I " + strings.Join(en[100+i%900:][:4], " ") + "?" })},
		{"property", always("[status:s1]")},
		{"regex with a literal", searching(func(i int) string { return "/" + en[100+i%900] + `\s\w+/` })},
		{"regex without", always(`/\w+\d{5}/`)},
		{"backlinks", func(i int) { v.BacklinkPage(v.Paths()[i%6000], index.Page{Limit: 100}) }},
		{"backlinks of a hub", func(int) { v.BacklinkPage("Folder 0/Note 0.md", index.Page{Limit: 100}) }},
		{"tags", func(int) { v.Tags(index.Area{}, "") }},
		{"tasks", func(int) { _, _, _ = Tasks(background, v, TaskFilter{Statuses: " /"}, index.Page{Limit: 100}) }},
		{"list", func(int) { v.List(index.FileFilter{Extension: "md"}, index.ByModified, index.Page{Limit: 100}) }},
		{"unresolved", func(int) { v.Unresolved(index.Area{}, 10) }},
		{"edit", func(i int) { put(ix, v.Paths()[i%6000], files[v.Paths()[i%6000]]) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				c.run(i)
			}
		})
	}
}
