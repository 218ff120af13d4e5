package media

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"image/color"
	"io"
	"runtime/debug"

	"golang.org/x/image/draw"
	"golang.org/x/sync/semaphore"
)

const (
	// sharedMemory is what the images being unpacked may take together. A
	// larger one, up to mostMemory, is unpacked alone.
	sharedMemory = 384 << 20
	mostMemory   = 1 << 30
	// stripe is how many rows or columns are scaled between two looks at the context.
	stripe = 64
)

var unpacking = semaphore.NewWeighted(sharedMemory)

// memoryFor returns the most that unpacking and scaling an image can take.
func memoryFor(data []byte, config image.Config, format string) int64 {
	const interlaceAt = 28 // in a PNG's header
	perPixel := int64(4)
	switch config.ColorModel {
	case color.Gray16Model, color.RGBA64Model, color.NRGBA64Model:
		perPixel = 8
	}
	if format == "png" && data[interlaceAt] != 0 || format == "webp" || config.ColorModel == color.CMYKModel {
		perPixel *= 2 // the decoder makes a second copy
	}
	// A progressive JPEG is held as coefficients too. Its marker may also be a thumbnail's, which errs on the safe side.
	if format == "jpeg" && bytes.Contains(data, []byte{0xff, 0xc2}) {
		perPixel += 12
	}
	width, height := int64(config.Width), int64(config.Height)
	narrow, scaled := min(width, longestSide)*height, min(width, longestSide)*min(height, longestSide)
	return width*height*perPixel + 4*(narrow+2*scaled)
}

// reserve waits until need bytes are free.
func reserve(ctx context.Context, need int64) (release func(), err error) {
	share := min(need, sharedMemory)
	if err := unpacking.Acquire(ctx, share); err != nil {
		return nil, err
	}
	return func() {
		if need > sharedMemory/4 {
			debug.FreeOSMemory() // or the next image would lie beside this one's garbage
		}
		unpacking.Release(share)
	}, nil
}

// interruptible stops a decoder, which takes no context, at its next read.
type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(buffer []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(buffer)
}

func decode(ctx context.Context, data []byte) (image.Image, error) {
	picture, _, err := image.Decode(interruptible{ctx, bytes.NewReader(data)})
	if err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("the image is damaged (%w)", err))
	}
	return picture, nil
}

// shrink scales a picture onto white, since JPEG has no transparency. It goes
// across and then down, a stripe at a time: in one call the scaler would take
// more memory than the picture does, and could not be stopped.
func shrink(ctx context.Context, source image.Image, scale float64) (*image.RGBA, error) {
	from := source.Bounds()
	width, height := max(1, int(float64(from.Dx())*scale)), max(1, int(float64(from.Dy())*scale))
	narrow := image.NewRGBA(image.Rect(0, from.Min.Y, width, from.Max.Y))
	across := draw.BiLinear.NewScaler(width, stripe, from.Dx(), stripe)
	for y := from.Min.Y; y < from.Max.Y && ctx.Err() == nil; y += stripe {
		end := min(y+stripe, from.Max.Y)
		rows := image.Rect(0, y, width, end)
		draw.Draw(narrow, rows, image.White, image.Point{}, draw.Src)
		across.Scale(narrow, rows, source, image.Rect(from.Min.X, y, from.Max.X, end), draw.Over, nil)
	}
	scaled := image.NewRGBA(image.Rect(0, 0, width, height))
	down := draw.BiLinear.NewScaler(stripe, height, stripe, from.Dy())
	for x := 0; x < width && ctx.Err() == nil; x += stripe {
		end := min(x+stripe, width)
		down.Scale(scaled, image.Rect(x, 0, end, height), narrow, image.Rect(x, from.Min.Y, end, from.Max.Y), draw.Src, nil)
	}
	return scaled, ctx.Err()
}
