package apptest

import "strings"

// These play the user and the plugins of the vault in front.

// Crash kills a vault's renderer until Heal. The registry goes on saying that it is open.
func (a *App) Crash(vaultDir string) { a.t.Helper(); a.control("standin:crash", "path="+vaultDir) }

// StartPlugin starts a plugin that answers each save of a note by counting up its property "touched".
func (a *App) StartPlugin() { a.t.Helper(); a.control("standin:plugin") }

// Type brings a note to the front and types at its end. Nothing saves that until Autosave.
func (a *App) Type(path, text string) {
	a.t.Helper()
	a.control("standin:type", "path="+path, "text="+text)
}

// Autosave saves what has been typed, as an editor does after two seconds.
func (a *App) Autosave() { a.t.Helper(); a.control("standin:autosave") }

// Select brings a note to the front and selects the last place where it has this text.
func (a *App) Select(path, text string) {
	a.t.Helper()
	a.control("standin:select", "path="+path, "text="+text)
}

// Defer adds a background tab whose view has not been loaded.
func (a *App) Defer(path string) { a.t.Helper(); a.control("standin:defer", "path="+path) }

// Screen describes the tab in front, as {"path":"a.md","line":0,"tabs":1}.
func (a *App) Screen() string { a.t.Helper(); return strings.TrimSpace(a.Run("standin:screen")) }

// UseConfigFolder overrides the config folder until the app quits.
func (a *App) UseConfigFolder(name string) { a.t.Helper(); a.control("standin:config", "name="+name) }

// Lag freezes the app's list of files, but for changes made through its vault object.
func (a *App) Lag() { a.t.Helper(); a.control("standin:lag") }
