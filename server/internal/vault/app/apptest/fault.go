package apptest

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Kind is a way in which a call can go wrong.
type Kind string

const (
	Lost       Kind = "lost"        // runs, and is never answered
	Empty      Kind = "empty"       // runs, and prints nothing
	Dropped    Kind = "dropped"     // does not run, and prints nothing
	Hang       Kind = "hang"        // does not run, and is never answered
	Late       Kind = "late"        // is never answered, and runs at Heal
	Cold       Kind = "cold"        // the app does not know the command yet
	Disabled   Kind = "disabled"    // the CLI is switched off in the app
	Banner     Kind = "banner"      // lines of noise come before the answer
	QuitBefore Kind = "quit-before" // the app ends without running it
	QuitAfter  Kind = "quit-after"  // the app ends between running and answering
	Reload     Kind = "reload"      // the window loses its state just before
	ReadOnly   Kind = "read-only"   // its write fails and changes nothing
	DiskFull   Kind = "disk-full"   // its write fails half way
	Race       Kind = "race"        // someone else first takes the path of a documented create
	Throws     Kind = "throws"      // does not run, and prints an exception
	Linger     Kind = "linger"      // is answered, but the client does not exit
	Typing     Kind = "typing"      // the user first types "typed" into the note in front
)

// Always, as a Fault's Times, spoils every call from then on.
const Always = -1

// Fault says which calls go wrong, and how. By default it is the next one.
type Fault struct {
	Kind   Kind
	Writes bool   // count only the calls that change the vault
	Evals  bool   // count only the calls of eval
	Match  string // count only the calls whose arguments, joined by spaces, fit this expression
	Skip   int    // calls to let through first
	Times  int    // calls to spoil; 0 means 1
}

// writePattern matches the documented create, and the snippets that write.
const writePattern = `^vault=.*? (create path=|eval code=.*return window\.mcpWrite=)`

// Inject adds a fault. It lasts until it is used up, Heal is called or the app quits.
func (a *App) Inject(f Fault) {
	a.t.Helper()
	match := f.Match
	if f.Writes {
		match = writePattern
	} else if f.Evals {
		match = `^(vault=.*? )?eval code=`
	}
	a.control("standin:fault", "kind="+string(f.Kind), "match="+match, "skip="+strconv.Itoa(f.Skip), "times="+strconv.Itoa(f.Times))
}

// AwaitFaults returns once the app has received every call that it was told to spoil.
func (a *App) AwaitFaults() { a.t.Helper(); a.control("standin:await") }

// Heal drops all faults, and lets the Late commands run.
func (a *App) Heal() { a.t.Helper(); a.control("standin:heal") }

// Writes returns those of Calls that would change the vault.
func (a *App) Writes() [][]string {
	a.t.Helper()
	pattern := regexp.MustCompile(writePattern)
	return slices.DeleteFunc(a.Calls(), func(call []string) bool { return !pattern.MatchString(strings.Join(call, " ")) })
}
