package media

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"math"
)

const (
	// maxPixels keeps a small file from unpacking into gigabytes.
	maxPixels = 64 << 20
	maxSide   = 1 << 16
	// clientSide is the longest side that clients accept.
	clientSide = 8000
	// longestSide is about as much as a model looks at.
	longestSide = 1568
	jpegQuality = 70
)

// Fitted is an image in a format that MCP clients take.
type Fitted struct {
	Type          string
	Data          []byte
	Width, Height int
	Scaled        bool
}

// Fit returns the image as it is if that takes at most maxBytes, and otherwise
// as large a copy as does. It gives up when ctx ends.
func Fit(ctx context.Context, data []byte, maxBytes int) (Fitted, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case err != nil || config.Width < 1 || config.Height < 1:
		return Fitted{}, errors.New("it is not a PNG, JPEG, GIF, WebP or BMP image")
	case len(data) <= maxBytes && format != "bmp" && max(config.Width, config.Height) <= clientSide:
		return Fitted{Type: "image/" + format, Data: data, Width: config.Width, Height: config.Height}, nil
	case int64(config.Width)*int64(config.Height) > maxPixels || max(config.Width, config.Height) > maxSide:
		return Fitted{}, fmt.Errorf("it has over %d pixels, or a side over %d", maxPixels, maxSide)
	}
	need := memoryFor(data, config, format)
	if need > mostMemory {
		return Fitted{}, fmt.Errorf("unpacking it could take over %d bytes of memory", mostMemory)
	}
	release, err := reserve(ctx, need)
	if err != nil {
		return Fitted{}, err
	}
	defer release()
	return scaleToFit(ctx, data, maxBytes, format != "jpeg")
}

func scaleToFit(ctx context.Context, data []byte, maxBytes int, tryPNG bool) (Fitted, error) {
	source, err := decode(ctx, data)
	if err != nil {
		return Fitted{}, err
	}
	turn := orientation(data)
	scale := min(1, longestSide/float64(max(source.Bounds().Dx(), source.Bounds().Dy())))
	for {
		scaled, err := shrink(ctx, source, scale)
		if err != nil {
			return Fitted{}, err
		}
		fitted, err := encode(upright(scaled, turn), maxBytes, tryPNG)
		if err != nil || len(fitted.Data) <= maxBytes {
			return fitted, err
		}
		if scaled.Rect.Dx()*scaled.Rect.Dy() == 1 {
			return Fitted{}, errors.New("limits.resultBytes leaves no room for it")
		}
		source, scale = scaled, 0.95*math.Sqrt(float64(max(maxBytes, 0))/float64(len(fitted.Data)))
	}
}

// encode prefers PNG for drawings and screenshots, whose text JPEG blurs.
func encode(picture *image.RGBA, maxBytes int, tryPNG bool) (Fitted, error) {
	var out bytes.Buffer
	fitted := Fitted{Type: "image/png", Width: picture.Rect.Dx(), Height: picture.Rect.Dy(), Scaled: true}
	if tryPNG && png.Encode(&out, picture) == nil && out.Len() <= maxBytes {
		fitted.Data = out.Bytes()
		return fitted, nil
	}
	out.Reset()
	err := jpeg.Encode(&out, picture, &jpeg.Options{Quality: jpegQuality})
	fitted.Type, fitted.Data = "image/jpeg", out.Bytes()
	return fitted, err
}

// orientation returns the quarter turns clockwise that a photo's Exif data asks for.
func orientation(data []byte) int {
	_, exif, _ := bytes.Cut(data[:min(len(data), 64<<10)], []byte("Exif\x00\x00"))
	// The entry is tag 0x0112, of one short, in either byte order.
	for value, turns := range map[byte]int{6: 1, 3: 2, 8: 3} {
		if first := exif[:min(len(exif), 512)]; bytes.Contains(first, []byte{0x01, 0x12, 0, 3, 0, 0, 0, 1, 0, value}) ||
			bytes.Contains(first, []byte{0x12, 0x01, 3, 0, 1, 0, 0, 0, value, 0}) {
			return turns
		}
	}
	return 0
}

func upright(picture *image.RGBA, turns int) *image.RGBA {
	for range turns {
		size := picture.Rect.Size()
		turned := image.NewRGBA(image.Rect(0, 0, size.Y, size.X))
		for y := range size.Y {
			for x := range size.X {
				turned.SetRGBA(size.Y-1-y, x, picture.RGBAAt(x, y))
			}
		}
		picture = turned
	}
	return picture
}
