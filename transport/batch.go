package transport

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
)

// batchRevision is the one revision of MCP that has JSON-RPC batches.
const batchRevision = "2025-03-26"

// maxBatch bounds the replies that are held until a batch's last one is ready.
const maxBatch = 100

const notInBatch = "invalid_argument: this message cannot be part of a batch; send it by itself"

// splitBatch returns the members of a batch, or why it is refused.
func splitBatch(revision string, body []byte) (members []json.RawMessage, refusal string) {
	switch err := json.Unmarshal(body, &members); {
	case revision != batchRevision:
		return nil, noBatches
	case err != nil || len(members) == 0 || len(members) > maxBatch:
		return nil, fmt.Sprintf("invalid_argument: a batch must be a JSON array of 1 to %d messages", maxBatch)
	}
	return members, ""
}

func fitsBatch(member []byte, method mcp.MCPMethod) bool {
	return member[0] == '{' && method != mcp.MethodInitialize && method != mcp.MethodSubscriptionsListen
}

// batchReplies gathers the replies to a batch on stdio, whose members run as any other calls do.
type batchReplies struct {
	session *stdioSession

	mu      sync.Mutex
	waiting int
	replies []json.RawMessage
}

// add takes one member's reply, or nil if it has none, and sends them all after the last.
func (b *batchReplies) add(reply mcp.JSONRPCMessage) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if reply != nil {
		var line bytes.Buffer
		encodeLine(&line, reply)
		b.replies = append(b.replies, line.Bytes())
	}
	if b.waiting--; b.waiting == 0 && len(b.replies) > 0 {
		b.session.send(b.replies)
	}
}

// runBatch serves each member as a request of its own, in order, so that each is
// charged, judged and audited by itself.
func (e *exchange) runBatch(settings *httpSettings, body []byte) {
	revision := e.r.Header.Get("MCP-Protocol-Version")
	if revision == "" {
		revision = batchRevision // which had no such header
	}
	members, refusal := splitBatch(revision, body)
	if refusal != "" {
		e.fail(http.StatusBadRequest, "invalid_argument", "JSON-RPC batch", refusal)
		return
	}
	var replies []json.RawMessage
	for _, member := range members {
		if e.r.Context().Err() != nil {
			return
		}
		if reply := e.runMember(settings, member); reply != nil {
			replies = append(replies, reply)
		}
	}
	if len(replies) == 0 {
		e.w.WriteHeader(http.StatusAccepted)
		return
	}
	e.w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(e.w).Encode(replies)
}

func (e *exchange) runMember(settings *httpSettings, body []byte) json.RawMessage {
	reply := &heldReply{header: http.Header{}}
	member := *e
	member.w, member.message = reply, message{}
	_ = json.Unmarshal(body, &member.message) // the server reports what is wrong with it
	switch {
	case !member.charge():
	case !fitsBatch(body, member.message.Method):
		member.fail(http.StatusBadRequest, "invalid_argument", "not for a batch", notInBatch)
	case member.message.Method != mcp.MethodNotificationCancelled:
		member.forward(settings.mcp, body)
	}
	switch isNotification := member.message.ID == nil && member.message.Method != ""; {
	case isNotification || reply.body.Len() == 0:
		return nil
	case json.Valid(reply.body.Bytes()):
		return reply.body.Bytes()
	}
	refusal, _ := json.Marshal(errorReply(usableID(member.message.ID), mcp.INVALID_REQUEST, notInBatch))
	return refusal
}

// heldReply keeps the reply to one member. It cannot stream, so a batch reports no progress.
type heldReply struct {
	header http.Header
	body   bytes.Buffer
}

func (h *heldReply) Header() http.Header            { return h.header }
func (h *heldReply) WriteHeader(int)                {}
func (h *heldReply) Write(data []byte) (int, error) { return h.body.Write(data) }
