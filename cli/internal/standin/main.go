// Standin plays the Obsidian app and its command line in tests. It is as
// awkward as the real pair: errors come with exit 0, a late vault= is ignored,
// a missing path means the file on screen, content= is unescaped lossily,
// create picks "Name 1.md", moving a linked file blocks, addressing a closed
// vault opens it, and a command line of 4,000 bytes crashes the app. It really
// runs eval code, against a small app object backed by a folder.
//
// Tests use it through the apptest package. To use it by hand, give it a home
// folder of its own, and start the app, which runs until it is told to quit:
//
//	mkdir -p scratch/bin
//	go build -o scratch/bin/obsidian ./cli/internal/standin
//	export HOME=$PWD/scratch PATH=$PWD/scratch/bin:$PATH XDG_CONFIG_HOME=
//	obsidian standin:launch ~/vault &
//	obsidian vault
//	obsidian standin:quit
//
// The app writes Obsidian's registry under HOME, and refuses to touch a real
// one. Every call is logged to $HOME/obsidian-calls.jsonl. If a file called
// standin-home lies beside the command, that folder is used in place of HOME.
//
// These commands are the stand-in's own:
//
//	standin:launch FOLDER...   run the app with these vaults open, the last in front
//	standin:quit               end the app, and with it all that eval left on window
//	standin:open path=FOLDER   open a vault, or bring it to the front
//	standin:close path=FOLDER  close a vault's window, leaving it in the registry
//	standin:snapshot path=FILE add a File Recovery version of a file
//	standin:fault kind=KIND [match=REGEXP] [skip=N] [times=N]
//	                           spoil the calls whose arguments match; see fault.go
//	standin:heal               drop all faults, and run the commands held by "late"
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	home, args := homeDir(), os.Args[1:]
	var err error
	if len(args) > 0 && args[0] == "standin:launch" {
		err = launch(home, args[1:])
	} else {
		err = send(home, args)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func homeDir() string {
	if self, err := exec.LookPath(os.Args[0]); err == nil {
		if _, err := os.Stat(filepath.Join(filepath.Dir(self), "standin-home")); err == nil {
			return filepath.Dir(self)
		}
	}
	home, _ := os.UserHomeDir()
	return home
}

func socketPath(home string) string { return filepath.Join(home, ".standin.sock") }

// A message is what the client sends to the app, as one line.
type message struct {
	Argv []string `json:"argv"`
	Cwd  string   `json:"cwd"`
}

type notRunning struct{}

func (notRunning) Error() string {
	return "The CLI is unable to find Obsidian. Please make sure Obsidian is running and try again."
}

// send is the whole of the client: one line out, then text back until the socket closes.
func send(home string, args []string) error {
	if !isControl(args) {
		if err := logCall(home, args); err != nil {
			return err
		}
	}
	conn, err := net.Dial("unix", socketPath(home))
	if err != nil {
		return notRunning{}
	}
	defer conn.Close()
	cwd, _ := os.Getwd()
	encoder := json.NewEncoder(conn)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(message{args, cwd}); err != nil {
		return err
	}
	_, err = io.Copy(os.Stdout, conn)
	return err
}

func isControl(args []string) bool { return len(args) > 0 && strings.HasPrefix(args[0], "standin:") }

func logCall(home string, args []string) error {
	log, err := os.OpenFile(filepath.Join(home, "obsidian-calls.jsonl"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	return json.NewEncoder(log).Encode(args)
}
