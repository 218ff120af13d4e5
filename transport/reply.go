package transport

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
)

// Refusals that both transports make.
const (
	notUTF8          = "invalid_argument: the request is not UTF-8, so its text would be damaged; send it as UTF-8"
	noBatches        = "invalid_argument: JSON-RPC batches are not supported; send each request by itself"
	tooManyListeners = "rate_limited: too many open subscriptions; cancel one first"
)

func tooLarge(limit int64) string {
	return fmt.Sprintf("too_large: the request is over limits.requestBytes (%d bytes); send the content in smaller parts, or raise that setting", limit)
}

// errorReply answers the request with this id, which is nil if unknown.
func errorReply(id json.RawMessage, code int, message string) mcp.JSONRPCError {
	return mcp.NewJSONRPCError(mcp.NewRequestId(id), code, message, nil)
}

// encodeLine fills line with one message and a newline.
func encodeLine(line *bytes.Buffer, message mcp.JSONRPCMessage) {
	line.Reset()
	w := lineEncoder{line: line, values: json.NewEncoder(line)}
	w.values.SetEscapeHTML(false)
	response, _ := message.(mcp.JSONRPCResponse)
	if result, ok := response.Result.(*mcp.CallToolResult); ok && isPlainResult(result) {
		w.toolReply(response.ID, result)
	} else {
		w.put("", message)
	}
	if w.err != nil {
		line.Reset()
		w.put("", mcp.NewJSONRPCError(response.ID, mcp.INTERNAL_ERROR, "internal: the result could not be encoded", nil))
	}
	line.WriteByte('\n')
}

func isPlainResult(r *mcp.CallToolResult) bool {
	return r != nil && r.Content != nil && len(r.InputRequests) == 0 && r.RequestState == "" &&
		(r.StructuredContent == nil || r.RawStructuredContent == nil)
}

type lineEncoder struct {
	line   *bytes.Buffer
	values *json.Encoder
	err    error
}

// toolReply writes what mcp-go would. Its nested marshallers scan a result
// three times over, which takes longer than most tools do.
func (w *lineEncoder) toolReply(id mcp.RequestId, r *mcp.CallToolResult) {
	w.put(`{"jsonrpc":"2.0","id":`, id.Value())
	w.put(`,"result":{"content":`, r.Content)
	structured, isRaw := r.StructuredContent.(json.RawMessage)
	if len(r.RawStructuredContent) > 0 {
		structured, isRaw = r.RawStructuredContent, true
	}
	const structuredKey = `,"structuredContent":`
	switch {
	case len(structured) > 0 && bytes.IndexByte(structured, '\n') < 0:
		w.line.WriteString(structuredKey)
		w.line.Write(structured)
	case isRaw:
		w.put(structuredKey, structured)
	case r.StructuredContent != nil:
		w.put(structuredKey, r.StructuredContent)
	}
	if r.IsError {
		w.line.WriteString(`,"isError":true`)
	}
	if r.Meta != nil {
		w.put(`,"_meta":`, r.Meta)
	}
	if r.ResultType != "" {
		w.put(`,"resultType":`, r.ResultType)
	}
	w.line.WriteString("}}")
}

func (w *lineEncoder) put(prefix string, value any) {
	w.line.WriteString(prefix)
	if err := w.values.Encode(value); err != nil {
		w.err = err
		return
	}
	w.line.Truncate(w.line.Len() - len("\n"))
}
