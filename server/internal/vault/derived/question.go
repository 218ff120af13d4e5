package derived

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/embeddings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
)

const (
	// QuestionTime is how long a search waits for the endpoint. The request
	// goes on, since ending it would also end the loading of the model.
	QuestionTime  = 2 * time.Second
	keptQuestions = 32
)

var errSlow = errors.New("the embeddings endpoint did not answer in time")

// questions are the latest that were embedded, so that the next page costs no request.
type questions struct {
	mu     sync.Mutex
	latest []*question
}

type question struct {
	text  string
	due   time.Time
	done  chan struct{}
	probe *embeddings.Probe
	err   error
}

// Meaning compares notes with one question.
type Meaning struct {
	vectors *Vectors
	probe   *embeddings.Probe
}

// Nearest returns the similarity of a note's passage that is most like the
// question, and its offset. It is not ok for a note that is yet to be embedded.
func (m Meaning) Nearest(note index.Note) (similarity float32, offset int, ok bool) {
	e := m.vectors.of(note, m.probe.Size())
	if e == nil {
		return 0, 0, false
	}
	similarity, offset = e.passages.nearest(m.probe)
	return similarity, offset, true
}

// Ask embeds a question. Its errors are fit for any caller.
func (v *Vectors) Ask(ctx context.Context, text string) (Meaning, error) {
	q := v.question(strings.Clone(embeddings.Clip(strings.TrimSpace(text), embeddings.PassageBytes)))
	if !q.answered() {
		select {
		case <-q.done:
		case <-time.After(time.Until(q.due)):
			return Meaning{}, errSlow
		case <-ctx.Done():
			return Meaning{}, errSlow
		}
	}
	return Meaning{v, q.probe}, q.err
}

// question finds or begins a request. While one is overdue so is any other, so
// that an endpoint that hangs delays only one search.
func (v *Vectors) question(text string) *question {
	kept := &v.questions
	kept.mu.Lock()
	defer kept.mu.Unlock()
	kept.latest = slices.DeleteFunc(kept.latest, func(q *question) bool {
		return q.answered() && (q.err != nil || int64(q.probe.Size()) != v.size.Load() || time.Since(q.due) > time.Minute)
	})
	if i := slices.IndexFunc(kept.latest, func(q *question) bool { return q.text == text }); i >= 0 {
		return kept.latest[i]
	}
	if slices.ContainsFunc(kept.latest, func(q *question) bool { return !q.answered() && time.Now().After(q.due) }) {
		return &question{}
	}
	q := &question{text: text, due: time.Now().Add(QuestionTime), done: make(chan struct{})}
	kept.latest = append(kept.latest[max(0, len(kept.latest)+1-keptQuestions):], q)
	go v.answer(q)
	return q
}

func (v *Vectors) answer(q *question) {
	const loadingTime = 30 * time.Second
	defer close(q.done)
	ctx, cancel := context.WithTimeout(context.Background(), loadingTime)
	defer cancel()
	switch vectors, err := v.client.Embed(ctx, q.text); {
	case err != nil:
		q.err = err
	case vectors[0].Zero():
		q.err = errors.New("the embeddings endpoint gave no usable vector for the query")
	default:
		q.probe = embeddings.NewProbe(vectors[0])
		v.size.Store(int64(q.probe.Size()))
	}
}

func (q *question) answered() bool {
	select {
	case <-q.done:
		return true
	default:
		return false
	}
}
