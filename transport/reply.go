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
	noBatches        = "invalid_argument: JSON-RPC batches are only for protocol version 2025-03-26; send each request by itself"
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
	encoder := json.NewEncoder(line)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(message) != nil {
		response, _ := message.(mcp.JSONRPCResponse)
		failure := mcp.NewJSONRPCError(response.ID, mcp.INTERNAL_ERROR, "internal: the result could not be encoded", nil)
		_ = encoder.Encode(failure) // an id and a string always encode
	}
}
