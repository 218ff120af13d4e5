package media

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/png"
	"math"

	"golang.org/x/image/draw"
)

// PageSide is the longer side at which to draw a document's page.
const PageSide = longestSide

// FitPage is Fit for a PNG of a page. In four greys, print stays legible at a
// size in bytes at which JPEG would blur it.
func FitPage(data []byte, maxBytes int) (Fitted, error) {
	ctx := context.Background() // a page is drawn in a process of its own, which is killed to stop it
	page, err := png.Decode(bytes.NewReader(data))
	if err != nil || len(data) <= maxBytes {
		return Fit(ctx, data, maxBytes)
	}
	paper, isPrint := paperOf(page)
	if !isPrint {
		return Fit(ctx, data, maxBytes)
	}
	const leastScale = 0.2
	size := page.Bounds().Size()
	for scale := 1.0; scale > leastScale; {
		grey := image.NewGray(image.Rect(0, 0, max(1, int(float64(size.X)*scale)), max(1, int(float64(size.Y)*scale))))
		draw.CatmullRom.Scale(grey, grey.Rect, page, page.Bounds(), draw.Src, nil)
		var out bytes.Buffer
		if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&out, inFourGreys(grey, paper)); err != nil {
			return Fitted{}, err
		}
		if out.Len() <= maxBytes {
			return Fitted{Type: "image/png", Data: out.Bytes(), Width: grey.Rect.Dx(), Height: grey.Rect.Dy(), Scaled: true}, nil
		}
		// The bytes of print grow more slowly than its area.
		scale *= 0.97 * math.Pow(float64(max(maxBytes, 0))/float64(out.Len()), 0.7)
	}
	return Fit(ctx, data, maxBytes)
}

// paperOf returns the brightness of a page's background, and whether the page is
// mostly that, with next to no colour.
func paperOf(page image.Image) (paper int, isPrint bool) {
	const step, tolerance, vivid = 4, 24, 64
	var levels [256]int
	samples, coloured := 0, 0
	for y := page.Bounds().Min.Y; y < page.Bounds().Max.Y; y += step {
		for x := page.Bounds().Min.X; x < page.Bounds().Max.X; x += step {
			r, g, b, _ := page.At(x, y).RGBA()
			if (max(r, g, b)-min(r, g, b))>>8 > vivid {
				coloured++
			}
			levels[(r+g+b)/3>>8]++
			samples++
		}
	}
	for darker := levels[0]; darker <= samples/2; darker += levels[paper] {
		paper++
	}
	blank := 0
	for _, count := range levels[max(0, paper-tolerance):] {
		blank += count
	}
	return paper, paper >= 128 && blank > samples*7/10 && coloured < samples/50
}

// inFourGreys makes the paper white, with a scanner's noise.
func inFourGreys(grey *image.Gray, paper int) *image.Paletted {
	greys := image.NewPaletted(grey.Rect, color.Palette{color.Gray{0}, color.Gray{85}, color.Gray{170}, color.Gray{255}})
	for i, level := range grey.Pix {
		greys.Pix[i] = uint8(min(3, (int(level)*3+paper/2)/paper))
	}
	return greys
}
