package tools

import (
	"cmp"
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/media"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

const (
	// headerBytes reaches past the thumbnails and colour profiles that precede a photo's size.
	headerBytes = 1 << 20
	imageBytes  = 64 << 20
)

type fileInput struct {
	Path string `json:"path"`
}

type metadataResult struct {
	Path     string `json:"path"`
	Size     int64  `json:"size"`
	MIMEType string `json:"mimeType"`
	SHA256   string `json:"sha256"`
	Revision string `json:"revision"`
	Modified string `json:"modified"`
	Width    int    `json:"width,omitzero"`
	Height   int    `json:"height,omitzero"`
}

var fileReadBinaryMetadata = Read[fileInput, metadataResult]{
	Name:   "file_read_binary_metadata",
	Doc:    "Size, type, SHA-256 and modification time of any file, and an image's width and height. Returns no content.",
	Traits: Traits{Presets: Full | ReadOnly},
	Run: func(ctx context.Context, c *Call, in fileInput) (metadataResult, error) {
		found, err := c.Find(ctx, in.Path, vault.AnyFile, store.Want{Bytes: headerBytes, Hash: true})
		if err != nil {
			return metadataResult{}, err
		}
		result := metadataResult{
			Path: found.Path, Size: found.Size, MIMEType: media.Type(found.Path, found.Data), SHA256: found.Hash,
			Revision: store.Revision(found.Hash), Modified: time.Unix(0, found.Modified).Format(time.RFC3339),
		}
		result.Width, result.Height = media.Size(found.Data)
		return result, nil
	},
}

type attachmentReadInput struct {
	Path string `json:"path"`
	Page int    `json:"page,omitzero" min:"1" doc:"Of a PDF; default 1"`
}

type attachmentReadResult struct {
	Path     string `json:"path"`
	MIMEType string `json:"mimeType"`
	Width    int    `json:"width"`
	Height   int    `json:"height"`
	// Scaled is set if the image sent is not the file itself.
	Scaled     bool `json:"scaled"`
	Page       int  `json:"page,omitzero"`
	TotalPages int  `json:"totalPages,omitzero"`

	image *Image
}

func (r attachmentReadResult) picture() *Image { return r.image }

var attachmentRead = Read[attachmentReadInput, attachmentReadResult]{
	Name: "attachment_read",
	Doc:  "Look at an image of the vault (PNG, JPEG, GIF, WebP or BMP) or a PDF's page, scaled down to fit the result size limit.",
	Run: func(ctx context.Context, c *Call, in attachmentReadInput) (attachmentReadResult, error) {
		switch file, linked, err := namedPDF(ctx, c, in.Path); {
		case err != nil:
			return attachmentReadResult{}, err
		case file != nil:
			return drawPage(ctx, file, cmp.Or(in.Page, linked, 1), imageRoom(c, file.Path))
		case in.Page > 1:
			return attachmentReadResult{}, fault.InvalidArgument.Errorf("page goes with the path of a PDF; leave it out for an image")
		}
		return showImage(ctx, c, in.Path)
	},
}

// largeImages bounds the bytes of the files that wait in memory to be unpacked.
var largeImages = semaphore.NewWeighted(2 * imageBytes)

func showImage(ctx context.Context, c *Call, name string) (attachmentReadResult, error) {
	found, err := c.Find(ctx, name, vault.AnyFile, store.Want{Bytes: headerBytes, Whole: true})
	if size := found.Size; err == nil && size > int64(len(found.Data)) && size <= imageBytes {
		if err := largeImages.Acquire(ctx, size); err != nil {
			return attachmentReadResult{}, err
		}
		defer largeImages.Release(size)
		found, err = c.Find(ctx, name, vault.AnyFile, store.Want{Bytes: imageBytes, Whole: true})
	}
	if err != nil {
		return attachmentReadResult{}, err
	}
	if found.Size > imageBytes {
		return attachmentReadResult{}, fault.TooLarge.Errorf("%q is over %d bytes; file_read_binary_metadata describes it", found.Path, imageBytes)
	}
	fitted, err := media.Fit(ctx, found.Data, imageRoom(c, found.Path))
	if err != nil {
		return attachmentReadResult{}, cmp.Or[error](ctx.Err(),
			fault.InvalidArgument.Errorf("%q cannot be shown: %w; file_read_binary_metadata describes any file", found.Path, err))
	}
	return shownImage(found.Path, fitted), nil
}

// imageRoom returns the bytes that an image may have, given that it travels as base64.
func imageRoom(c *Call, path string) int {
	const framing = 280
	return (c.ResultBytes - sizeOf(path) - framing) / 4 * 3
}

func shownImage(path string, fitted media.Fitted) attachmentReadResult {
	return attachmentReadResult{
		Path: path, MIMEType: fitted.Type, Width: fitted.Width, Height: fitted.Height, Scaled: fitted.Scaled,
		image: &Image{MIMEType: fitted.Type, Data: fitted.Data},
	}
}
