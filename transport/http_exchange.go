package transport

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/obsidianclimcp/obsidian-cli-mcp/auth"
	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
)

// The least that a caller may spend on handshakes, listings and the like. A
// stateless client repeats them often, and they must not eat its tool calls.
const (
	overheadPerMinute = 600
	overheadBurst     = 120
)

// exchange is one POST from a known caller.
type exchange struct {
	server    *HTTPServer
	settings  *httpSettings
	pathToken string
	w         http.ResponseWriter
	r         *http.Request
	caller    policy.Caller
	message   message
}

// message is decoded as mcp-go decodes it, so that no spelling can be one
// method to the limiter and another to the server.
type message struct {
	ID     json.RawMessage `json:"id"`
	Method mcp.MCPMethod   `json:"method"`
	Params struct {
		Name string `json:"name"`
	} `json:"params"`
}

// isCall reports whether the message is work on the vault.
func (m message) isCall() bool {
	return m.Method == mcp.MethodToolsCall || m.Method == mcp.MethodResourcesRead || m.Method == mcp.MethodPromptsGet
}

func (m message) tool() string {
	if m.Method == mcp.MethodToolsCall {
		return m.Params.Name
	}
	return string(m.Method)
}

func (e *exchange) run() {
	h := e.server
	// The slot comes before the body, so that slots bound memory too.
	release, err := h.slots.acquire(e.r.Context(), e.caller.Name, h.stopping)
	if err != nil {
		e.refuseBusy(err)
		return
	}
	defer release()
	body, ok := e.readBody()
	if !ok {
		return
	}
	settings := h.enter()
	leave := sync.OnceFunc(settings.running.leave)
	defer leave()
	if !e.readmit(settings, len(body)) {
		return
	}
	// The server reports what is wrong with a message.
	_ = json.Unmarshal(body, &e.message)
	if !e.charge() {
		return
	}
	switch {
	case !utf8.Valid(body):
		e.fail(http.StatusBadRequest, "invalid_argument", "not UTF-8", notUTF8)
	case bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")):
		e.runBatch(settings, body)
	case e.message.Method == mcp.MethodNotificationCancelled:
		// Without sessions mcp-go keeps all callers' ids in one table, so this
		// could cancel someone else's call. Hanging up cancels one's own.
		e.w.WriteHeader(http.StatusAccepted)
	case e.message.Method == mcp.MethodSubscriptionsListen:
		leave()
		e.listen(body, release)
	default:
		e.forward(settings.mcp, body)
	}
}

// readmit judges the request again now that it has arrived whole, which can be
// long after its headers. It then runs wholly under these settings.
func (e *exchange) readmit(settings *httpSettings, bodyBytes int) bool {
	var err error
	identity := auth.Identity{Name: e.caller.Name, Profile: e.caller.Profile}
	switch {
	case settings == e.settings:
		err = settings.Auth.Confirm(e.r, e.pathToken, identity)
	case !e.server.admitSite(e.w, e.r, settings):
		return false
	default:
		identity, err = settings.Auth.Authenticate(e.r, e.pathToken)
	}
	if err != nil {
		e.server.refuseCredential(e.w, e.r, identity, err)
		return false
	}
	e.settings, e.caller = settings, callerOf(identity)
	if int64(bodyBytes) > settings.MaxBodyBytes {
		e.refuseLarge()
		return false
	}
	return true
}

func (e *exchange) refuseLarge() {
	e.fail(http.StatusRequestEntityTooLarge, "too_large", "over limits.requestBytes", tooLarge(e.settings.MaxBodyBytes))
}

func (e *exchange) refuseBusy(err error) {
	leaveBody(e.w)
	setRetryAfter(e.w, time.Second)
	status := http.StatusServiceUnavailable
	if errors.Is(err, errCallerBusy) {
		status = http.StatusTooManyRequests
	}
	e.fail(status, "rate_limited", err.Error(), "rate_limited: "+err.Error()+"; this request was not started, so send it again")
}

func (e *exchange) readBody() (body []byte, ok bool) {
	limit := e.settings.MaxBodyBytes
	var err error
	if e.r.ContentLength <= limit {
		body, err = io.ReadAll(io.LimitReader(e.r.Body, limit+1))
	}
	switch {
	case e.r.ContentLength > limit || int64(len(body)) > limit:
		leaveBody(e.w)
		e.refuseLarge()
	case err != nil:
		leaveBody(e.w)
		e.fail(http.StatusBadRequest, "invalid_argument", "incomplete body", "invalid_argument: the request's body did not arrive whole; send it again")
	default:
		return bytes.TrimPrefix(body, []byte(byteOrderMark)), true
	}
	return nil, false
}

func (e *exchange) charge() bool {
	key, budget := "calls "+e.caller.Name, e.settings.Rate(e.caller)
	if !e.message.isCall() {
		key = "overhead " + e.caller.Name
		budget = policy.Rate{PerMinute: max(budget.PerMinute, overheadPerMinute), Burst: max(budget.Burst, overheadBurst)}
	}
	wait, ok := e.server.limiter.Allow(key, budget)
	if !ok {
		text := fmt.Sprintf("rate_limited: over %d requests a minute; try again in %d s", budget.PerMinute, setRetryAfter(e.w, wait))
		e.fail(http.StatusTooManyRequests, "rate_limited", "over rateLimit", text)
	}
	return ok
}

// listen serves a subscription, which gives up its slot and its time limit.
func (e *exchange) listen(body []byte, releaseSlot func()) {
	release, ok := e.server.slots.listen(e.caller.Name)
	if !ok {
		setRetryAfter(e.w, time.Minute)
		e.fail(http.StatusTooManyRequests, "rate_limited", "too many subscriptions", tooManyListeners)
		return
	}
	defer release()
	releaseSlot()
	_ = http.NewResponseController(e.w).SetWriteDeadline(time.Time{})
	e.forward(e.server.subscriptions, body)
}

func (e *exchange) forward(to *mcpserver.StreamableHTTPServer, body []byte) {
	reply := &streamWriter{ResponseWriter: e.w}
	to.Handle(reply, &mcpserver.HTTPRequest{
		Method:  http.MethodPost,
		Header:  e.r.Header,
		Body:    body,
		Context: policy.WithCaller(e.r.Context(), e.caller),
	})
	if e.message.isCall() && reply.refusedEarly {
		e.audit("invalid_argument", "headers or protocol version")
	}
}

func (e *exchange) fail(status int, outcome, reason, text string) {
	e.audit(outcome, reason)
	e.w.Header().Set("Content-Type", "application/json")
	e.w.WriteHeader(status)
	_ = json.NewEncoder(e.w).Encode(errorReply(usableID(e.message.ID), mcp.INVALID_REQUEST, text))
}

func (e *exchange) audit(outcome, reason string) {
	record := refusalOf(e.r, e.caller.Name, outcome, reason)
	record.Tool = e.message.tool()
	e.server.refusals.caller(record)
}

// streamWriter lets mcp-go flush progress, and notices when it turns a request
// away before the server's own pipeline, which would have audited it.
type streamWriter struct {
	http.ResponseWriter
	status       int
	refusedEarly bool
}

func (w *streamWriter) CanStream() bool {
	_, held := w.ResponseWriter.(*heldReply)
	return !held
}

func (w *streamWriter) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() }

func (w *streamWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *streamWriter) Write(data []byte) (int, error) {
	if w.status == http.StatusBadRequest {
		var reply struct{ Error struct{ Code int } }
		_ = json.Unmarshal(data, &reply)
		// The 2026-07-28 protocol also gives 400 to an unknown tool.
		w.refusedEarly = reply.Error.Code != mcp.INVALID_PARAMS
	}
	return w.ResponseWriter.Write(data)
}
