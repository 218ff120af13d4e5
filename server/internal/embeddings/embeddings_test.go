package embeddings_test

import (
	"context"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/embeddings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/embeddings/embeddingstest"
)

func newClient(t *testing.T, endpoint embeddings.Endpoint) *embeddings.Client {
	t.Helper()
	endpoint.Model = "m"
	client, err := embeddings.NewClient(endpoint)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestSettingsAreCheckedWithoutARequest(t *testing.T) {
	t.Parallel()
	for url, want := range map[string]string{
		"http://127.0.0.1:1/v1": "", "http://[::1]:1/v1/": "", "https://LOCALHOST/v1": "",
		"http://models.invalid/v1": "allowRemote", "http://127.0.0.1.invalid/v1": "allowRemote",
		"localhost:11434": "no HTTP address", "file:///v1": "no HTTP address", "http://me:pw@127.0.0.1/v1": "keyFile",
	} {
		_, err := embeddings.NewClient(embeddings.Endpoint{URL: url, Model: "m"})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", url, err, want)
		}
	}
	if _, err := embeddings.NewClient(embeddings.Endpoint{URL: "https://models.invalid/v1", Model: "m", AllowRemote: true}); err != nil {
		t.Error(err)
	}
}

func TestVectorsComeInOrderAndALongTextIsCutToFit(t *testing.T) {
	t.Parallel()
	endpoint := embeddingstest.Start(t, "cat kitten", "car")
	for _, url := range []string{endpoint.URL, endpoint.URL + "/", endpoint.URL + "/embeddings"} {
		vectors, err := newClient(t, embeddings.Endpoint{URL: url}).Embed(t.Context(), "cat", "car", "kitten"+strings.Repeat("é", 900))
		if err != nil {
			t.Fatal(err)
		}
		cat := embeddings.NewProbe(vectors[0])
		if cat.Similarity(vectors[1]) != 0 || cat.Similarity(vectors[2]) < 0.99 {
			t.Errorf("%s: got %v", url, vectors)
		}
	}
}

func TestBadAnswersAreFailuresThatQuoteNothing(t *testing.T) {
	t.Parallel()
	endpoint, elsewhere := embeddingstest.Start(t), embeddingstest.Start(t)
	keyFile := filepath.Join(t.TempDir(), "key")
	if err := os.WriteFile(keyFile, []byte("\ufeffsesame\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	client := newClient(t, embeddings.Endpoint{URL: endpoint.URL, KeyFile: keyFile})
	fails := func(ctx context.Context, want string) *embeddings.Failure {
		t.Helper()
		_, err := client.Embed(ctx, "one", "two")
		failure, ok := errors.AsType[*embeddings.Failure](err)
		if !ok || !strings.HasSuffix(err.Error(), want) {
			t.Fatalf("got %v, want %q", err, want)
		}
		return failure
	}
	for _, body := range []string{
		``, `<html>`, `{"error":"Unexpected endpoint or method."}`, `{"data":[{"embedding":[1]}]}`,
		`{"data":[{"embedding":[1]},{"embedding":[1,2]}]}`, `{"data":[{"embedding":[]},{"embedding":[]}]}`,
		`{"data":[{"index":0,"embedding":[1]},{"index":0,"embedding":[1]}]}`, `{"data":[{"embedding":[1e999]},{"embedding":[1]}]}`,
		`{"data":[{"index":-1,"embedding":[1]},{"index":2,"embedding":[1]}]}`, `{"data":[{"embedding":[[1]]},{"embedding":[[1]]}]}`,
	} {
		endpoint.Override(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
		_ = fails(t.Context(), "usable vectors")
	}
	endpoint.Override(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, r.Header.Get("Authorization"), http.StatusUnauthorized)
	})
	if detail := fails(t.Context(), "status 401").Detail; detail != "Bearer (the key)\n" {
		t.Errorf("the detail is %q", detail)
	}
	endpoint.Override(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, elsewhere.URL+"/embeddings", http.StatusTemporaryRedirect)
	})
	if _ = fails(t.Context(), "status 307"); elsewhere.Take() != nil {
		t.Error("a redirect was followed")
	}
	ctx, cancel := context.WithCancel(t.Context())
	endpoint.Override(func(_ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() })
	_ = fails(ctx, "in time")
}

func randomValues(random *rand.Rand, size int, lean float64) []float64 {
	values := make([]float64, size)
	for i := range values {
		values[i] = random.NormFloat64() + lean
	}
	return values
}

func TestSimilarityIsTheCosine(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		size, lean := 1+random.IntN(1100), []float64{0, 1, -1, 1000}[random.IntN(4)]
		a, b := randomValues(random, size, lean), randomValues(random, size, lean)
		var ab, aa, bb float64
		for i := range a {
			ab, aa, bb = ab+a[i]*b[i], aa+a[i]*a[i], bb+b[i]*b[i]
		}
		got := embeddings.NewProbe(embeddings.NewVector(a)).Similarity(embeddings.NewVector(b))
		if want := ab / math.Sqrt(aa*bb); math.Abs(float64(got)-want) > 0.015 {
			t.Fatalf("%d dimensions: got %f, want %f", size, got, want)
		}
	}
}

func TestPassagesAreBoundedAndLoseNoLetter(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"word ", "句子。", "\n", "\r\n\r\n", "\n## Heading\n", "\f\n", strings.Repeat("я", 700), strings.Repeat("-", 1200)}
	letters := func(text string) []rune {
		return slices.DeleteFunc([]rune(text), func(r rune) bool { return !unicode.IsLetter(r) })
	}
	for range 100 {
		var text, kept strings.Builder
		for range random.IntN(40) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		for _, span := range embeddings.Split(text.String()) {
			passage := text.String()[span.Start:span.End]
			if len(passage) > embeddings.PassageBytes || !utf8.ValidString(passage) || strings.Contains(passage, "\f") {
				t.Fatalf("a passage is %q", passage)
			}
			kept.WriteString(passage)
		}
		if !slices.Equal(letters(kept.String()), letters(text.String())) {
			t.Fatalf("letters of %q were lost", text.String())
		}
	}
}
