// Package embeddings turns text into vectors through an OpenAI-compatible
// endpoint, and compares them.
//
// Split cuts a text into passages that small models take whole, a Client embeds
// them, and a Probe scores stored vectors against a question. Vectors are kept
// at seven bits a dimension, which lets an exact scan do four multiplications
// in one, so there is no approximate index to build, store or filter.
package embeddings

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
)

// Endpoint is where to embed, as the settings give it.
type Endpoint struct {
	URL, Model, KeyFile string
	AllowRemote         bool
}

// Client is safe for concurrent use.
type Client struct {
	endpoint Endpoint
	url      string
	http     *http.Client
}

// Failure says why an endpoint gave no vectors. Its text is fit for any caller.
type Failure struct {
	summary string
	// Detail is for the owner alone: it may name the endpoint, or quote what was sent.
	Detail string
	// input is set if the endpoint may take other, or shorter, texts.
	input bool
}

func (f *Failure) Error() string { return f.summary }

// NewClient checks the settings. It makes no request.
func NewClient(endpoint Endpoint) (*Client, error) {
	base, err := url.Parse(endpoint.URL)
	switch {
	case err != nil || base.Hostname() == "" || base.Scheme != "http" && base.Scheme != "https":
		return nil, errors.New("embeddings.url is no HTTP address; write it as in http://127.0.0.1:11434/v1")
	case base.User != nil:
		return nil, errors.New("embeddings.url holds a user or password; put the key in a file, and name that in embeddings.keyFile")
	case !endpoint.AllowRemote && !isLoopback(base.Hostname()):
		return nil, fmt.Errorf("embeddings.url: %q is not loopback, and would be sent the text of your notes; "+
			"use 127.0.0.1, or set embeddings.allowRemote to true", base.Hostname())
	case endpoint.Model == "":
		return nil, errors.New("embeddings.model is empty; name an embedding model that the endpoint has")
	}
	dialer := &net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		// A hosts file can give localhost any address.
		if host, _, _ := net.SplitHostPort(address); !endpoint.AllowRemote && !isLoopback(host) {
			return errors.New("the address is not loopback")
		}
		return nil
	}}
	base.Path = strings.TrimSuffix(strings.TrimSuffix(base.Path, "/"), "/embeddings") + "/embeddings"
	// Notes go to the address that was named: through no proxy, and on to no other.
	return &Client{endpoint: endpoint, url: base.String(), http: &http.Client{
		Transport:     &http.Transport{DialContext: dialer.DialContext, IdleConnTimeout: 3 * time.Second},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// Model returns the model's name.
func (c *Client) Model() string { return c.endpoint.Model }

// Embed returns a vector for each text, all of one size. Every error is a *Failure.
//
// llama.cpp, and at times Ollama, refuse a long input rather than cut it. So after
// a refusal each text is tried alone, and then shorter. One that is refused at any
// length gets the zero vector, and does not stand in the way of the others.
func (c *Client) Embed(ctx context.Context, texts ...string) ([]Vector, error) {
	vectors, failure := c.request(ctx, texts)
	if failure == nil {
		return vectors, nil
	} else if !failure.input {
		return nil, failure
	}
	for _, text := range texts {
		alone, failure := c.insist(ctx, text)
		if failure != nil {
			return nil, failure
		}
		if vectors = append(vectors, alone); alone.Size() != vectors[0].Size() {
			return nil, nonsense("the vectors differ in size")
		}
	}
	return vectors, nil
}

func (c *Client) insist(ctx context.Context, text string) (Vector, *Failure) {
	const shortest = 128 // bytes; every model takes this much
	for ; ; text = Clip(text, len(text)/2) {
		vectors, failure := c.request(ctx, []string{text})
		if failure == nil {
			return vectors[0], nil
		} else if !failure.input {
			return nil, failure
		} else if len(text) <= shortest {
			break
		}
	}
	vectors, failure := c.request(ctx, []string{Harmless})
	if failure != nil {
		return nil, failure // the text was not to blame
	}
	return NewVector(make([]float64, vectors[0].Size())), nil
}

// Harmless is a text that any model takes, and that tells nothing.
const Harmless = "A short note."

type request struct {
	Model  string   `json:"model"`
	Input  []string `json:"input"`
	Format string   `json:"encoding_format"`
}

type response struct {
	Data []struct {
		Index     *int      `json:"index"`
		Embedding []float64 `json:"embedding"`
	} `json:"data"`
}

func (c *Client) request(ctx context.Context, texts []string) ([]Vector, *Failure) {
	const bytesPerNumber = 48 // with room for indentation
	body, _ := json.Marshal(request{c.endpoint.Model, texts, "float"})
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(body))
	if err != nil {
		return nil, unreachable(ctx, err)
	}
	post.Header.Set("Content-Type", "application/json")
	key, failure := c.key()
	if failure != nil {
		return nil, failure
	} else if key != "" {
		post.Header.Set("Authorization", "Bearer "+key)
	}
	answer, err := c.http.Do(post)
	if err != nil {
		return nil, unreachable(ctx, err)
	}
	defer answer.Body.Close()
	if body, err = io.ReadAll(io.LimitReader(answer.Body, int64(len(texts)*maxDimensions*bytesPerNumber))); err != nil {
		return nil, unreachable(ctx, err)
	}
	said := Clip(string(body), 300)
	if key != "" {
		said = Clip(strings.ReplaceAll(string(body), key, "(the key)"), 300)
	}
	var decoded response
	switch status := answer.StatusCode; {
	case status != http.StatusOK:
		return nil, &Failure{
			summary: fmt.Sprintf("the embeddings endpoint answered with status %d", status), Detail: said,
			input: status == 400 || status == 413 || status == 422 || status == 500,
		}
	case json.Unmarshal(body, &decoded) != nil || len(decoded.Data) == 0:
		return nil, nonsense(said) // LM Studio answers a wrong path with status 200
	}
	return decoded.vectors(len(texts))
}

// key reads the file each time, so that a new key needs no restart.
func (c *Client) key() (string, *Failure) {
	if c.endpoint.KeyFile == "" {
		return "", nil
	}
	data, err := os.ReadFile(c.endpoint.KeyFile)
	if err != nil {
		return "", &Failure{summary: "embeddings.keyFile cannot be read", Detail: fault.Bare(err).Error()}
	}
	return strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff")), nil
}

func (r response) vectors(count int) ([]Vector, *Failure) {
	if len(r.Data) != count {
		return nil, nonsense(fmt.Sprintf("%d vectors for %d texts", len(r.Data), count))
	}
	vectors := make([]Vector, count)
	for i, item := range r.Data {
		if item.Index != nil {
			i = *item.Index
		}
		if i < 0 || i >= count || vectors[i] != nil {
			return nil, nonsense("the vectors are not numbered as the texts are")
		}
		if size := len(item.Embedding); size == 0 || size > maxDimensions || size != len(r.Data[0].Embedding) {
			return nil, nonsense(fmt.Sprintf("a vector has %d dimensions", size))
		}
		vectors[i] = NewVector(item.Embedding)
	}
	return vectors, nil
}

func nonsense(detail string) *Failure {
	return &Failure{summary: "the embeddings endpoint did not answer with usable vectors", Detail: detail}
}

func unreachable(ctx context.Context, err error) *Failure {
	if ctx.Err() != nil {
		return &Failure{summary: "the embeddings endpoint did not answer in time", Detail: "it may still be loading the model"}
	}
	if addressed, ok := errors.AsType[*url.Error](err); ok {
		err = addressed.Err // a URL's query may hold a key
	}
	return &Failure{summary: "the embeddings endpoint cannot be reached", Detail: err.Error()}
}
