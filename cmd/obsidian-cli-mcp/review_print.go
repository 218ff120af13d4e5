package main

import (
	"bufio"
	"fmt"
	"io"
	"runtime"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
)

func printReviews(out io.Writer, reviews []server.Review) error {
	if len(reviews) == 0 {
		_, err := fmt.Fprintln(out, "No changes wait for review.")
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tAGE\tCALLER\tVAULT\tTOOL\tSTATE\tFILES")
	for _, held := range reviews {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n",
			held.ID, ageOf(held), visible(held.Caller), visible(held.Vault), held.Tool, held.State, filesOf(held))
	}
	return table.Flush()
}

func ageOf(held server.Review) string {
	switch age := max(0, time.Since(held.Time)); {
	case age < time.Minute:
		return fmt.Sprintf("%ds", age/time.Second)
	case age < time.Hour:
		return fmt.Sprintf("%dm", age/time.Minute)
	case age < 48*time.Hour:
		return fmt.Sprintf("%dh", age/time.Hour)
	default:
		return fmt.Sprintf("%dd", age/(24*time.Hour))
	}
}

func filesOf(held server.Review) string {
	const shown = 2
	if held.TotalFiles > shown+1 {
		return fmt.Sprintf("%s and %d more", visible(strings.Join(held.Files[:shown], ", ")), held.TotalFiles-shown)
	}
	return visible(strings.Join(held.Files, ", "))
}

// Terminal styles.
const (
	styleBold   = "1"
	styleRed    = "31"
	styleGreen  = "32"
	styleYellow = "33"
	styleCyan   = "36"
)

var diffStyles = map[byte]string{'-': styleRed, '+': styleGreen, '@': styleCyan}

// printReview prints all of a change: what is not shown is not approved. Every
// line of a note is indented and marked, so none can pass for one of ours.
func printReview(to io.Writer, held server.Review, colour bool) error {
	out := bufio.NewWriter(to)
	line := func(style, text string) {
		if text = visible(text); colour && style != "" {
			text = "\x1b[" + style + "m" + text + "\x1b[0m"
		}
		fmt.Fprintln(out, text)
	}
	line(styleBold, fmt.Sprintf("%s: %s by %s in %s, %s ago", held.ID, held.Tool, held.Caller, held.Vault, ageOf(held)))
	if held.State != server.ReviewPending {
		line("", verdict(held, false))
	}
	added, removed, unshown := 0, 0, 0
	for _, edit := range held.Edits {
		if edit.SHA256 != "" {
			unshown++
		}
		line(styleBold, headingOf(edit))
		for text := range strings.Lines(edit.Diff) {
			switch text[0] {
			case '+':
				added++
			case '-':
				removed++
			}
			style := diffStyles[text[0]]
			text = strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
			line(style, "  "+strings.ReplaceAll(text, "\t", "    "))
		}
	}
	for _, warning := range held.Warnings {
		line(styleYellow, "warning: "+warning)
	}
	if len(held.Edits) > 0 { // a long diff may have pushed its beginning off the screen
		summary := fmt.Sprintf("%s: %s added, %d removed", filesOf(held), count(added, "line"), removed)
		if unshown > 0 {
			summary += ", and " + count(unshown, "file") + " not shown"
		}
		line(styleBold, summary)
	}
	return out.Flush()
}

func headingOf(edit server.ReviewEdit) string {
	heading := edit.Op + " " + edit.Path
	if edit.From != "" {
		heading = edit.Op + " " + edit.From + " -> " + edit.Path
	}
	if edit.SHA256 != "" {
		heading += fmt.Sprintf(" (%s not shown, SHA-256 %s)", count(edit.Size, "byte"), edit.SHA256)
	}
	return heading
}

// verdict says what became of a change. decided is whether that happened just now.
func verdict(held server.Review, decided bool) string {
	when := "was already"
	if decided {
		when = "is"
	}
	switch {
	case held.State == server.ReviewApproved && !held.Permanent:
		return fmt.Sprintf("%s %s approved. To take it back: %s", held.ID, when, visible(undoCommandFor(held)))
	case held.Reason != "":
		return fmt.Sprintf("%s %s %s: %s", held.ID, when, held.State, visible(held.Reason))
	}
	return fmt.Sprintf("%s %s %s.", held.ID, when, held.State)
}

// undoCommandFor names the settings too: under the defaults, an undo would prune
// a journal that is meant to be longer, and would make no commit.
func undoCommandFor(held server.Review) string {
	command := fmt.Sprintf("%s undo %s --vault %s", programName, held.ChangeID, shellWord(held.Root))
	if held.Origin.Settings != "" {
		command += " --config " + shellWord(held.Origin.Settings)
	}
	if held.Origin.Untrusted {
		command += " --untrusted-config"
	}
	return command
}

func shellWord(path string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-", r)
	}
	switch {
	case !strings.ContainsFunc(path, special):
		return path
	case runtime.GOOS == "windows":
		return `"` + path + `"`
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

// visible spells out what a terminal would obey or would not draw, so that the
// owner sees all that is approved.
func visible(text string) string {
	var out strings.Builder
	var last rune
	for _, r := range text {
		if undrawn(r) && !shapes(last, r) {
			fmt.Fprintf(&out, "<U+%04X>", r)
		} else {
			out.WriteRune(r)
		}
		last = r
	}
	return out.String()
}

func undrawn(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// shapes reports whether r is a joiner or selector where Persian, Hindi or an
// emoji needs one. A run of them, or one among Latin letters, can carry a message.
func shapes(last, r rune) bool {
	if last == '\ufe0f' {
		return r == '\u200d'
	}
	return strings.ContainsRune("\u200c\u200d\ufe0e\ufe0f", r) && last > unicode.MaxASCII && !undrawn(last)
}
