package media

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"testing"
)

func TestAScanOfPrintStaysLargerThanAPhotoWould(t *testing.T) {
	t.Parallel()
	const maxBytes = 4000
	scan := func(ink color.RGBA) []byte {
		random, page := rand.New(rand.NewPCG(1, 1)), image.NewRGBA(image.Rect(0, 0, 300, 400))
		for y := range 400 {
			for x := range 300 {
				paper := uint8(225 + random.IntN(12))
				if page.SetRGBA(x, y, color.RGBA{paper, paper, paper - 20, 255}); y%12 < 6 && (x*x/7+y/12)%5 == 0 {
					page.SetRGBA(x, y, ink)
				}
			}
		}
		var out bytes.Buffer
		if err := png.Encode(&out, page); err != nil {
			t.Fatal(err)
		}
		return out.Bytes()
	}
	black := scan(color.RGBA{20, 20, 20, 255})
	page, pageErr := FitPage(black, maxBytes)
	photo, photoErr := Fit(t.Context(), black, maxBytes)
	if pageErr != nil || photoErr != nil || len(page.Data) > maxBytes || page.Height < photo.Height*3/2 {
		t.Errorf("%d pixels in %d bytes, against %d (%v, %v)", page.Height, len(page.Data), photo.Height, pageErr, photoErr)
	}
	if red, err := FitPage(scan(color.RGBA{220, 20, 20, 255}), maxBytes); err != nil || red.Type != "image/jpeg" {
		t.Errorf("a page in colour became %s (%v)", red.Type, err)
	}
}
