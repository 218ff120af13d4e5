package media

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"golang.org/x/image/draw"
	"golang.org/x/sync/semaphore"
)

func speckled(t *testing.T, width, height int) (*image.NRGBA, []byte) {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix)
	var out bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&out, picture); err != nil {
		t.Fatal(err)
	}
	return picture, out.Bytes()
}

func allocatedBy(work func()) int64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int64(after.TotalAlloc - before.TotalAlloc)
}

func TestAnImageWaitsForMemoryAndDoesNoWorkIfCancelled(t *testing.T) {
	_, data := speckled(t, 300, 300)
	defer func(shared *semaphore.Weighted) { unpacking = shared }(unpacking)
	synctest.Test(t, func(t *testing.T) {
		unpacking = semaphore.NewWeighted(sharedMemory)
		release, _ := reserve(t.Context(), mostMemory)
		ctx, cancel := context.WithCancel(t.Context())
		results := make(chan error, 2)
		fit := func(ctx context.Context) {
			_, err := Fit(ctx, data, 20_000)
			results <- err
		}
		spent := allocatedBy(func() {
			go fit(ctx)
			go fit(t.Context())
			synctest.Wait()
			cancel()
			synctest.Wait()
		})
		if err := <-results; !errors.Is(err, context.Canceled) || len(results) > 0 || spent > 300*300 {
			t.Errorf("the cancelled read gave %v, after %d bytes of memory", err, spent)
		}
		release()
		if err := <-results; err != nil {
			t.Error(err)
		}
	})
}

// endsAfter is a context that is cancelled once it has been asked so many times.
type endsAfter struct {
	context.Context
	left *int
}

func (c endsAfter) Err() error {
	if *c.left--; *c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestDecodingAndScalingStopPartWay(t *testing.T) {
	picture, data := speckled(t, 300, 300)
	if _, err := decode(endsAfter{t.Context(), new(3)}, data); !errors.Is(err, context.Canceled) {
		t.Errorf("decoding gave %v", err)
	}
	scaled, err := shrink(endsAfter{t.Context(), new(1)}, picture, 0.5)
	if !errors.Is(err, context.Canceled) || scaled.RGBAAt(0, 0) != (color.RGBA{}) {
		t.Errorf("scaling gave %v", err)
	}
}

func TestStripesLeaveNoSeams(t *testing.T) {
	picture, _ := speckled(t, 333, 217)
	striped, err := shrink(t.Context(), picture.SubImage(image.Rect(3, 7, 333, 217)), 0.6)
	if err != nil {
		t.Fatal(err)
	}
	whole := image.NewRGBA(striped.Rect)
	draw.Draw(whole, whole.Rect, image.White, image.Point{}, draw.Src)
	draw.BiLinear.Scale(whole, whole.Rect, picture, image.Rect(3, 7, 333, 217), draw.Over, nil)
	for i, want := range whole.Pix {
		if got := striped.Pix[i]; max(got, want)-min(got, want) > 2 {
			t.Fatalf("byte %d is %d, want %d", i, got, want)
		}
	}
}

func TestAnImageThatCouldTakeTooMuchMemoryIsRefused(t *testing.T) {
	// The start of a progressive JPEG of 8192 by 8192 pixels.
	const start = "\xff\xd8\xff\xe0\x00\x07JFIF\x00\xff\xc2\x00\x11\x08\x20\x00\x20\x00\x03\x01\x11\x00\x02\x11\x00\x03\x11\x00"
	if _, err := Fit(t.Context(), []byte(start), 2000); err == nil || !strings.Contains(err.Error(), "memory") {
		t.Fatalf("got %v", err)
	}
}
