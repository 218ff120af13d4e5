// Package embeddingstest is a stand-in for an embeddings endpoint, on loopback.
// It follows the protocol, and has no model: a text's meaning is the topics
// whose words it holds.
package embeddingstest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Endpoint is a running stand-in.
type Endpoint struct {
	URL    string
	topics []string

	mu       sync.Mutex
	inputs   []string
	override http.HandlerFunc
}

// Start serves until the test ends. Each topic is a list of words that mean the same.
func Start(t testing.TB, topics ...string) *Endpoint {
	e := &Endpoint{topics: topics}
	server := httptest.NewServer(http.HandlerFunc(e.serve))
	t.Cleanup(server.Close)
	e.URL = server.URL + "/v1"
	return e
}

// Override answers every later request with handler; nil ends that.
func (e *Endpoint) Override(handler http.HandlerFunc) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.override = handler
}

// Take returns the texts that were embedded since it was last called.
func (e *Endpoint) Take() []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	inputs := e.inputs
	e.inputs = nil
	return inputs
}

// LongestInput is the most bytes that the stand-in takes in one text. It refuses more as llama.cpp does.
const LongestInput = 600

type item struct {
	Index     int       `json:"index"`
	Embedding []float64 `json:"embedding"`
}

func (e *Endpoint) serve(w http.ResponseWriter, r *http.Request) {
	var request struct{ Input []string }
	err := json.NewDecoder(r.Body).Decode(&request)
	e.mu.Lock()
	override := e.override
	e.mu.Unlock()
	switch {
	case override != nil:
		override(w, r)
	case r.URL.Path != "/v1/embeddings":
		http.NotFound(w, r)
	case err != nil || len(request.Input) == 0 || slices.Contains(request.Input, ""):
		http.Error(w, `{"error":{"message":"invalid input"}}`, http.StatusBadRequest)
	case slices.ContainsFunc(request.Input, func(text string) bool { return len(text) > LongestInput }):
		http.Error(w, `{"error":{"code":500,"message":"input is too large to process"}}`, http.StatusInternalServerError)
	default:
		e.mu.Lock()
		e.inputs = append(e.inputs, request.Input...)
		e.mu.Unlock()
		var data []item
		for i, text := range slices.Backward(request.Input) { // only the index promises an order
			data = append(data, item{i, e.embed(text)})
		}
		_ = json.NewEncoder(w).Encode(map[string][]item{"data": data})
	}
}

// embed gives a dimension to each topic, and a last one to texts of none.
func (e *Endpoint) embed(text string) []float64 {
	vector := make([]float64, len(e.topics), len(e.topics)+1)
	other := 1.0
	for i, topic := range e.topics {
		for word := range strings.FieldsSeq(topic) {
			if strings.Contains(strings.ToLower(text), word) {
				vector[i], other = vector[i]+1, 0
			}
		}
	}
	return append(vector, other)
}
