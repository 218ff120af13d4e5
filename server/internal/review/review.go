// Package review holds changes until the vault's owner has decided on them.
//
// What is held is the call, not its result: the tool, its arguments, and the
// edits that planning it gave. To approve it, the server plans the call again,
// and Approval.Begin lets it through only if the edits are still the ones that
// the owner was shown (edits.go). So a held change never overwrites what was
// written meanwhile, and never outlives its caller's rights.
//
// Each vault has a folder, with a lock, and in it each caller has a folder with
// a file for each item. The lock is taken inside the vault's, never around it.
//
// An approval is applied once, whenever the process dies (approval.go). It
// leaves a marker before the change's first effect, and the journal's entry
// names the item. Whoever next takes the lock, which the vault's next write
// does, finds the marker and asks the journal whether the change was made.
package review

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

// formatVersion is the version of the item format that this release writes.
const formatVersion = 1

// The states of an item. Only a pending one changes its state, or holds text.
const (
	Pending  = "pending"
	Approved = "approved"
	Rejected = "rejected"
	Stale    = "stale"
)

// Item is one held change. On disk it is one line of JSON, followed while it is pending by one for its Proposal.
type Item struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	// Time is when the call was planned, in the server's time zone.
	Time time.Time `json:"time"`
	// Vault is the name of the vault at Root.
	Vault  string `json:"vault"`
	Root   string `json:"root"`
	Caller Caller `json:"caller"`
	Origin Origin `json:"origin,omitzero"`
	Tool   string `json:"tool"`
	// Files are the first of the TotalFiles paths that it changes.
	Files      []string `json:"files"`
	TotalFiles int      `json:"totalFiles"`
	// Permanent is set if it holds a hard delete.
	Permanent bool `json:"permanent,omitzero"`

	State    string `json:"state"`
	ChangeID string `json:"changeId,omitzero"`
	// Reason says why it is stale.
	Reason string `json:"reason,omitzero"`

	path string
	size int64
}

// Caller is who made a call.
type Caller struct {
	Name      string `json:"name"`
	Transport string `json:"transport"`
	Profile   string `json:"profile,omitzero"`
}

// Origin is how the server that held an item was started. It is server.Origin.
type Origin struct {
	Settings  string `json:"settings,omitzero"`
	Untrusted bool   `json:"untrusted,omitzero"`
	Vault     string `json:"vault,omitzero"`
	Backend   string `json:"backend,omitzero"`
	Preset    string `json:"preset,omitzero"`
}

// Proposal is the part of an item that holds text of the vault.
type Proposal struct {
	// Arguments is the call's JSON, byte for byte.
	Arguments string   `json:"arguments"`
	Edits     []Edit   `json:"edits"`
	Warnings  []string `json:"warnings,omitzero"`
	// Sources are the files that it only reads, such as a template.
	Sources []string `json:"sources,omitzero"`
}

// Moment returns the time at which to plan the call again.
func (i *Item) Moment() time.Time {
	_, then := i.Time.Zone()
	if _, here := i.Time.Local().Zone(); here == then {
		return i.Time.Local() // which knows the offsets of other days too
	}
	return i.Time
}

var errDamaged = errors.New("its file is damaged")

func encode(item *Item, proposal *Proposal) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(item)
	if err == nil && proposal != nil {
		err = encoder.Encode(proposal)
	}
	return out.Bytes(), err
}

// read reads an item and, if it is pending and proposal is not nil, its proposal.
func read(path string, proposal *Proposal) (*Item, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	item := &Item{path: path, size: info.Size()}
	decoder := json.NewDecoder(bufio.NewReader(file))
	err = decoder.Decode(item)
	if item.Version > formatVersion {
		return nil, fmt.Errorf("it is of format %d, from a newer release; upgrade this one", item.Version)
	}
	if err == nil && proposal != nil && item.State == Pending {
		err = decoder.Decode(proposal)
	}
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return nil, err
	}
	if err != nil || item.Version == 0 {
		return nil, errDamaged
	}
	return item, nil
}
