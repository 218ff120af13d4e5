package pdf_test

import (
	"bytes"
	"context"
	"errors"
	"image/png"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/pdf"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/pdf/pdftest"
)

func newReader(t *testing.T, worker pdf.Worker) *pdf.Reader {
	reader := pdf.NewReader(worker)
	t.Cleanup(reader.Close)
	return reader
}

func TestOneWorkerReadsGoodFilesAfterBadOnes(t *testing.T) {
	t.Parallel()
	reader := newReader(t, pdf.Worker{Command: pdftest.Command(t)})
	good := pdftest.Make("First page (of three)\nwith a hyphen-\nated word", "", "Last")
	for _, bad := range []struct {
		file string
		want pdf.Problem
	}{
		{pdftest.Encrypted(), pdf.Encrypted},
		{good[:60], pdf.Damaged},
		{pdftest.Make(), pdf.Damaged},
	} {
		if _, err := reader.Text(t.Context(), []byte(bad.file)); !errors.Is(err, bad.want) {
			t.Errorf("got %v, want %v", err, bad.want)
		}
	}
	text, err := reader.Text(t.Context(), []byte(good))
	want := []string{"First page (of three)\nwith a hyphenated word\n", "", "Last\n"}
	if err != nil || !slices.Equal(text.Pages(), want) || text.Empty() {
		t.Fatalf("got %q, %v", text, err)
	}
	last := strings.Index(string(text), "Last")
	if page, start := text.PageAt(last + 2); page != 3 || start != last {
		t.Errorf("the last word is on page %d, which starts at %d", page, start)
	}

	drawing, pages, err := reader.Draw(t.Context(), []byte(good), 2, 20000)
	if err != nil || pages != 3 {
		t.Fatalf("drawing: %d pages, %v", pages, err)
	}
	picture, err := png.Decode(bytes.NewReader(drawing.Data))
	if err != nil {
		t.Fatal(err)
	}
	left, _, _, _ := picture.At(100, 700).RGBA()
	right, _, _, _ := picture.At(1000, 700).RGBA()
	if size := picture.Bounds().Size(); size.X != 1176 || size.Y != 1568 || left != 0 || right != 0xffff {
		t.Errorf("the drawing is %v, with %x on the left and %x on the right", size, left, right)
	}
	if _, pages, err := reader.Draw(t.Context(), []byte(good), 4, 20000); !errors.Is(err, pdf.NoSuchPage) || pages != 3 {
		t.Errorf("past the end: %d pages, %v", pages, err)
	}
}

func TestWhatIsPlainlyNoPDFStartsNoWorker(t *testing.T) {
	t.Parallel()
	reader := newReader(t, pdf.Worker{Command: []string{filepath.Join(t.TempDir(), "absent")}})
	for _, file := range []string{"", "<html>Not found</html>"} {
		if _, err := reader.Text(t.Context(), []byte(file)); !errors.Is(err, pdf.Damaged) {
			t.Errorf("%q: %v", file, err)
		}
	}
	_, err := reader.Text(t.Context(), []byte(pdftest.Make("a")))
	if _, lasting := errors.AsType[pdf.Problem](err); lasting || err == nil || strings.Contains(err.Error(), "absent") {
		t.Errorf("a missing worker is no fault of the file, and its path is private: %v", err)
	}
}

func TestAWorkerThatOverrunsOrIsCancelledIsEnded(t *testing.T) {
	t.Parallel()
	file := []byte(pdftest.Make("a"))
	hasty := newReader(t, pdf.Worker{Command: pdftest.Command(t), Limit: 50 * time.Millisecond})
	if _, err := hasty.Text(t.Context(), []byte(pdftest.Endless())); !errors.Is(err, pdf.ErrSlow) {
		t.Errorf("got %v", err)
	}
	reader := newReader(t, pdf.Worker{Command: pdftest.Command(t)})
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := reader.Text(cancelled, file); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if text, err := reader.Text(t.Context(), file); err != nil || text != pdf.PageOf("a") {
		t.Errorf("the next request gave %q, %v", text, err)
	}
}
