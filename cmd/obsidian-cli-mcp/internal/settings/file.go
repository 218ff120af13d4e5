package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileBytes = 256 << 10

// readFile reads a settings file. A trusted one may be a pipe, as the shell's
// <(...) makes; any other could use one to hang the start or to drain stdin.
func readFile(path string, untrusted bool) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read the settings: %w", errors.Unwrap(err))
	case info.IsDir():
		return nil, errors.New("this is a folder; name a settings file")
	case untrusted && !info.Mode().IsRegular():
		return nil, errors.New("this is not a regular file; remove it or name another with --config")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the settings: %w", errors.Unwrap(err))
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("a settings file can be at most %d KiB; check that this is the right file", maxFileBytes>>10)
	}
	return data, err
}

// toUTF8 undoes what editors do to a text file: UTF-16 with its mark, byte
// order marks and the end-of-file mark of DOS.
func toUTF8(data []byte) ([]byte, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("the file is not valid UTF-16; save it as UTF-8: %w", err)
	}
	data = bytes.TrimRight(bytes.TrimLeft(data, "\ufeff"), "\x1a")
	clean, line := make([]byte, 0, len(data)), 0
	for text := range bytes.Lines(data) {
		line++
		// Guessing a legacy encoding could turn a rule into one that matches nothing.
		if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
			return nil, fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", line)
		}
		text, ok := withPlainSpaces(text)
		if !ok {
			return nil, fmt.Errorf(`line %d has a no-break space inside a value; type an ordinary space, or write \u00a0 in double quotes if the name really has one`, line)
		}
		clean = append(clean, text...)
	}
	return clean, nil
}

const noBreakSpace = "\u00a0"

// withPlainSpaces mends the layout of a line that was copied from a web page.
// Between two words it cannot tell which kind of space the name has, and fails.
func withPlainSpaces(line []byte) ([]byte, bool) {
	var mended []byte
	for inComment := false; ; {
		before, after, found := bytes.Cut(line, []byte(noBreakSpace))
		mended = append(mended, before...)
		if !found {
			return mended, true
		}
		inComment = inComment || bytes.HasPrefix(before, []byte("#")) || bytes.Contains(before, []byte(" #"))
		before, line = bytes.TrimSpace(before), bytes.TrimLeft(after, noBreakSpace)
		afterPunctuation := len(before) == 0 || bytes.ContainsAny(before[len(before)-1:], ":-,[{")
		if !inComment && !afterPunctuation && len(bytes.TrimSpace(line)) > 0 {
			return nil, false
		}
		mended = append(mended, bytes.Repeat([]byte(" "), 1+(len(after)-len(line))/len(noBreakSpace))...)
	}
}
