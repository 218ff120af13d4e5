package transport

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

const byteOrderMark = "\uFEFF"

type lineTooLongError struct{ limit int64 }

func (e *lineTooLongError) Error() string { return tooLarge(e.limit) }

// lineReader splits input into messages and never holds more than one of the
// longest allowed.
type lineReader struct {
	in    *bufio.Reader
	limit int64
	err   error
}

func newLineReader(in io.Reader, limit int64) *lineReader {
	return &lineReader{in: bufio.NewReaderSize(in, 64<<10), limit: limit}
}

// next returns the next line that is not blank, for the caller to keep. A
// *lineTooLongError comes with the line's envelope, and reading can go on.
func (r *lineReader) next() ([]byte, envelope, error) {
	for r.err == nil {
		var (
			line    []byte
			size    int64
			scanner envelopeScanner
		)
		for {
			part, err := r.in.ReadSlice('\n')
			scanner.scan(part)
			if size += int64(len(part)); size-int64(len(byteOrderMark+"\r\n")) <= r.limit {
				line = append(line, part...)
			}
			if !errors.Is(err, bufio.ErrBufferFull) {
				r.err = err
				break
			}
		}
		whole := size == int64(len(line))
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte(byteOrderMark)))
		if !whole || int64(len(line)) > r.limit {
			return nil, scanner.envelope(), &lineTooLongError{r.limit}
		}
		if len(line) > 0 {
			return line, scanner.envelope(), nil
		}
	}
	return nil, envelope{}, r.err
}
