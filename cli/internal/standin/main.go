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
//	standin:crash path=FOLDER  kill a vault's renderer, leaving it open in the registry
//	standin:plugin             start a plugin that rewrites each note as it is saved
//	standin:type path= text=   type at the end of a note, and do not save
//	standin:autosave           save what has been typed
//	standin:select path= text= select the last place where a note has this text
//	standin:defer path=FILE    add a background tab that has not been loaded
//	standin:screen             print the tab in front, its line and the number of tabs
//	standin:config name=FOLDER use another config folder
//	standin:lag                stop noticing what does not go through the vault object
//	standin:fault kind=KIND [match=REGEXP] [skip=N] [times=N]
//	                           spoil the calls whose arguments match; see fault.go
//	standin:await              return once the faults are used up
//	standin:heal               drop all faults, revive the renderers, and run the commands held by "late"
package main

import (
	"fmt"
	"os"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli/internal/standin/client"
)

func main() {
	if len(os.Args) < 2 || os.Args[1] != "standin:launch" {
		os.Exit(client.Main())
	}
	fmt.Fprintln(os.Stderr, launch(client.Home(), os.Args[2:]))
	os.Exit(1)
}
