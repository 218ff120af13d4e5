package app

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli"
)

// input is what the snippets take; each reads the fields that it needs.
type input struct {
	Root   string   `json:"root"`
	Path   string   `json:"path,omitzero"`
	To     string   `json:"to,omitzero"`
	Hash   string   `json:"hash,omitzero"`
	Parts  []part   `json:"parts,omitzero"`
	Plain  bool     `json:"plain,omitzero"`
	Recase bool     `json:"recase,omitzero"`
	Whole  bool     `json:"whole,omitzero"`
	Bytes  int64    `json:"bytes,omitzero"`
	Offset int64    `json:"offset,omitzero"`
	NewTab bool     `json:"newTab,omitzero"`
	Paths  []string `json:"paths,omitzero"`
	Digest string   `json:"digest,omitzero"`
	Gaps   []int    `json:"gaps,omitzero"`
}

// A request is a snippet with its input, which is a line of JSON and then raw data.
type request struct {
	snippet snippet
	vault   string // the vault= argument
	payload []byte
	data    int // how much of the payload is raw data
}

func (s *Store) request(snippet snippet, in input, data []byte) request {
	in.Root = s.target.Root
	line, _ := json.Marshal(in) // plain strings and numbers always encode
	return request{snippet, s.address(), append(append(line, '\n'), data...), len(data)}
}

// A stamp holds the parts of a command that differ from run to run.
type stamp struct{ id, deadline, upload string }

var (
	placeholders = stamp{"<id>", "<deadline>", "<upload>"}
	widestStamp  = stamp{"9999999999999999", "9999999999999", "9999999999999999"}
)

var lastID atomic.Int64

// newID returns the time in microseconds, never the same twice in a row. Ids
// are times so that one fence can outdate the calls of every process.
func newID() string {
	for {
		last, id := lastID.Load(), time.Now().UnixMicro()
		if id <= last && last-id < time.Second.Microseconds() { // a coarse clock, not one that was set back
			id = last + 1
		}
		if lastID.CompareAndSwap(last, id) {
			return strconv.FormatInt(id, 10)
		}
	}
}

func (r request) eval(code string) []string { return []string{r.vault, "eval", "code=" + code} }

// room is how many more bytes of payload one command could carry.
func (r request) room() int {
	return cli.Room(r.eval(r.snippet.script(widestStamp, inline(nil)))...)/4*3 - len(r.payload)
}

func inline(payload []byte) string {
	return "Buffer.from('" + base64.StdEncoding.EncodeToString(payload) + "','base64')"
}

// command runs the snippet, after the pieces, if any, have been staged.
func (r request) command(at stamp) []string {
	if r.room() >= 0 {
		return r.eval(r.snippet.script(at, inline(r.payload)))
	}
	return r.eval(r.snippet.script(at, "staged("+at.upload+")", "staged"))
}

// pieces compresses and cuts up a payload that one command cannot carry.
func (r request) pieces() []string {
	if r.room() >= 0 {
		return nil
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(r.payload) // a bytes.Buffer takes every write
	_ = writer.Close()
	text := base64.StdEncoding.EncodeToString(packed.Bytes())
	size := max(1, cli.Room(r.stageCommand(widestStamp, 999999, "")...))
	var pieces []string
	for ; len(text) > size; text = text[size:] {
		pieces = append(pieces, text[:size])
	}
	return append(pieces, text)
}

func (r request) stageCommand(at stamp, index int, piece string) []string {
	return r.eval(fmt.Sprintf("(id=>{%sreturn stage(%s,%d,'%s')})(%s)", source("stage"), at.upload, index, piece, at.id))
}

// commands returns all that the request takes, with placeholders.
func (r request) commands() [][]string {
	var commands [][]string
	for i, piece := range r.pieces() {
		commands = append(commands, r.stageCommand(placeholders, i, piece))
	}
	return append(commands, r.command(placeholders))
}
