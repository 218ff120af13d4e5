package tools

import (
	"context"
	"time"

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
			Revision: vault.Revision(found.Hash), Modified: time.Unix(0, found.Modified).Format(time.RFC3339),
		}
		result.Width, result.Height = media.Size(found.Data)
		return result, nil
	},
}

type attachmentReadResult struct {
	Path     string `json:"path"`
	MIMEType string `json:"mimeType"`
	Width    int    `json:"width"`
	Height   int    `json:"height"`
	// Scaled is set if the image sent is not the file itself.
	Scaled bool `json:"scaled"`

	image *Image
}

func (r attachmentReadResult) picture() *Image { return r.image }

var attachmentRead = Read[fileInput, attachmentReadResult]{
	Name: "attachment_read",
	Doc:  "Look at an image of the vault (PNG, JPEG, GIF, WebP or BMP), scaled down to fit the result size limit.",
	Run: func(ctx context.Context, c *Call, in fileInput) (attachmentReadResult, error) {
		found, err := c.Find(ctx, in.Path, vault.AnyFile, store.Want{Bytes: imageBytes})
		if err != nil {
			return attachmentReadResult{}, err
		}
		if found.Size > imageBytes {
			return attachmentReadResult{}, fault.TooLarge.Errorf("%q is over %d bytes; file_read_binary_metadata describes it", found.Path, imageBytes)
		}
		const framing = 250
		fitted, err := media.Fit(found.Data, (c.ResultBytes-sizeOf(found.Path)-framing)/4*3) // it travels as base64
		if err != nil {
			return attachmentReadResult{}, fault.InvalidArgument.Errorf("%q cannot be shown: %w; file_read_binary_metadata describes any file", found.Path, err)
		}
		return attachmentReadResult{
			Path: found.Path, MIMEType: fitted.Type, Width: fitted.Width, Height: fitted.Height, Scaled: fitted.Scaled,
			image: &Image{MIMEType: fitted.Type, Data: fitted.Data},
		}, nil
	},
}
