// Package client is the half of the stand-in that plays the obsidian command.
package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Home is the folder that holds the socket, the registry and the log of calls.
func Home() string {
	if self, err := exec.LookPath(os.Args[0]); err == nil {
		if _, err := os.Stat(filepath.Join(filepath.Dir(self), "standin-home")); err == nil {
			return filepath.Dir(self)
		}
	}
	home, _ := os.UserHomeDir()
	return home
}

// A Message is what the client sends to the app, as one line.
type Message struct {
	Argv []string `json:"argv"`
	Cwd  string   `json:"cwd"`
}

// Main runs the command line of this process and returns its exit status.
func Main() int {
	err := send(Home(), os.Args[1:])
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		fmt.Fprintln(os.Stderr, "The CLI is unable to find Obsidian. Please make sure Obsidian is running and try again.")
	} else if err != nil {
		fmt.Fprintln(os.Stderr, err)
	} else {
		return 0
	}
	return 1
}

// send is the whole of the client: one line out, then text back until the socket closes.
func send(home string, args []string) error {
	if !IsControl(args) {
		if err := logCall(home, args); err != nil {
			return err
		}
	}
	conn, err := Dial(home)
	if err != nil {
		return err
	}
	defer conn.Close()
	cwd, _ := os.Getwd()
	encoder := json.NewEncoder(conn)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(Message{args, cwd}); err != nil {
		return err
	}
	_, err = io.Copy(os.Stdout, conn)
	return err
}

// IsControl reports whether a command is one of the stand-in's own.
func IsControl(args []string) bool { return len(args) > 0 && strings.HasPrefix(args[0], "standin:") }

func logCall(home string, args []string) error {
	log, err := os.OpenFile(filepath.Join(home, "obsidian-calls.jsonl"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	return json.NewEncoder(log).Encode(args)
}
