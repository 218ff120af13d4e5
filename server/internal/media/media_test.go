package media_test

import (
	"bytes"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/image/bmp"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/media"
)

var encoders = map[string]func(io.Writer, image.Image) error{
	"png":  png.Encode,
	"bmp":  bmp.Encode,
	"jpeg": func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) },
	"gif":  func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) },
}

// noise is a picture that does not compress.
func noise(t testing.TB, format string, width, height int) []byte {
	picture := image.NewGray(image.Rect(0, 0, width, height))
	_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix)
	var out bytes.Buffer
	if err := encoders[format](&out, picture); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestEachFormatIsDescribedAndFitted(t *testing.T) {
	for format := range encoders {
		data := noise(t, format, 160, 80)
		if width, height := media.Size(data); width != 160 || height != 80 || media.Type("a.PNG", data) != "image/"+format {
			t.Errorf("%s is %s, %d by %d", format, media.Type("a.PNG", data), width, height)
		}
		if whole, err := media.Fit(t.Context(), data, 1<<20); err != nil || bytes.Equal(whole.Data, data) == (format == "bmp") {
			t.Errorf("%s with room to spare: %s, %v", format, whole.Type, err)
		}
		small, err := media.Fit(t.Context(), data, 2000)
		if width, height := media.Size(small.Data); err != nil || !small.Scaled || len(small.Data) > 2000 || width != small.Width || height < 16 || width/height != 2 {
			t.Errorf("%s in 2000 bytes: %d bytes, %d by %d, %v", format, len(small.Data), width, height, err)
		}
		if _, err := media.Fit(t.Context(), data, -5); err == nil {
			t.Errorf("%s fits in no room", format)
		}
	}
}

func TestAScaledPhotoIsUpright(t *testing.T) {
	photo := noise(t, "jpeg", 160, 80)
	exif := []byte("\xff\xe1\x00\x1eExif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00")
	if fitted, err := media.Fit(t.Context(), slices.Concat(photo[:2], exif, photo[2:]), 2000); err != nil || fitted.Width >= fitted.Height {
		t.Errorf("%d by %d, %v", fitted.Width, fitted.Height, err)
	}
}

func TestOddImages(t *testing.T) {
	if fitted, err := media.Fit(t.Context(), noise(t, "png", 9000, 1), 1<<20); err != nil || fitted.Width != 1568 {
		t.Errorf("a strip too long for clients is %d wide, %v", fitted.Width, err)
	}
	for name, data := range map[string][]byte{
		"text": []byte("hello"), "cut short": noise(t, "png", 160, 80)[:5000], "a huge claim": []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00;"),
	} {
		if _, err := media.Fit(t.Context(), data, 2000); err == nil {
			t.Errorf("%s is taken for an image", name)
		}
	}
	for text, want := range map[string][2]int{
		`<?xml version="1.0"?><svg width="10px" height="20"/>`:                          {10, 20},
		`<svg width="100%" viewBox="0,0 30.4,40"/>`:                                     {30, 40},
		`<img width="1" height="1">`:                                                    {},
		"\x00\x00\x00\x14ftypavif ispe\x00\x00\x00\x00\x00\x00\x00\x05\x00\x00\x00\x06": {5, 6},
	} {
		if width, height := media.Size([]byte(text)); [2]int{width, height} != want {
			t.Errorf("%q is %d by %d", text, width, height)
		}
	}
}

func FuzzFit(f *testing.F) {
	for format := range encoders {
		f.Add(noise(f, format, 8, 8), 200)
	}
	f.Fuzz(func(t *testing.T, data []byte, maxBytes int) {
		if width, height := media.Size(data); width > 256 || height > 256 {
			return
		}
		if fitted, err := media.Fit(t.Context(), data, maxBytes); err == nil && len(fitted.Data) > maxBytes {
			t.Fatalf("%d bytes in room for %d", len(fitted.Data), maxBytes)
		}
	})
}
