package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// steers reports whether a terminal would obey r, or reorder the text around it.
func steers(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// printable keeps text from the vault, such as a file's name, from moving the
// cursor, turning text around or passing for a line of its own.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if steers(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// printableLines is printable for a message whose own layout is to stay.
func printableLines(text string) string {
	return strings.Map(func(r rune) rune {
		if steers(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func printWarnings(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintf(os.Stderr, "%s: warning: %s\n", programName, printable(warning))
	}
}

func printJSON(out io.Writer, value any) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// The encoder has escaped the first 32 characters, so the rest can only be inside strings.
	var safe strings.Builder
	for _, r := range text.String() {
		if r != '\n' && steers(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	_, err := io.WriteString(out, safe.String())
	return err
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

const progressInterval = 100 * time.Millisecond

// progressLine is one line that is redrawn in place. Quick work never shows it.
type progressLine struct {
	mu    sync.Mutex
	out   io.Writer
	drawn time.Time
	width int
}

func newProgressLine(file *os.File) *progressLine {
	if !isTerminal(file) || os.Getenv("TERM") == "dumb" {
		return &progressLine{out: io.Discard}
	}
	return &progressLine{out: file, drawn: time.Now()}
}

func (p *progressLine) update(message string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.drawn) < progressInterval {
		return
	}
	text := fmt.Sprintf("%.50s", printable(message))
	if total > 0 {
		text += fmt.Sprintf(" %d/%d (%d%%)", done, total, 100*done/total)
	}
	p.drawn, p.width = time.Now(), max(p.width, utf8.RuneCountInString(text))
	fmt.Fprintf(p.out, "\r%-*s", p.width, text)
}

func (p *progressLine) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.width > 0 {
		fmt.Fprintf(p.out, "\r%*s\r", p.width, "")
	}
	p.out, p.width = io.Discard, 0
}
