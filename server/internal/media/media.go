// Package media describes attachments and fits images into a size limit.
package media

import (
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"image"
	"math"
	"net/http"
	"path"
	"strconv"
	"strings"

	_ "image/gif" // formats for image.Decode

	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/webp"
)

// types is our own table, so that the answer does not depend on the machine's.
var types = map[string]string{
	".md": "text/markdown", ".canvas": "application/json", ".base": "application/yaml", ".pdf": "application/pdf",
	".avif": "image/avif", ".bmp": "image/bmp", ".gif": "image/gif", ".jpeg": "image/jpeg", ".jpg": "image/jpeg",
	".png": "image/png", ".svg": "image/svg+xml", ".webp": "image/webp", ".heic": "image/heic",
	".flac": "audio/flac", ".m4a": "audio/mp4", ".mp3": "audio/mpeg", ".ogg": "audio/ogg", ".wav": "audio/wav", ".3gp": "audio/3gpp",
	".mkv": "video/x-matroska", ".mov": "video/quicktime", ".mp4": "video/mp4", ".ogv": "video/ogg", ".webm": "video/webm",
	".csv": "text/csv", ".json": "application/json", ".txt": "text/plain",
}

// Type returns the media type of a file with this name and these first bytes.
func Type(name string, start []byte) string {
	sniffed, _, _ := strings.Cut(http.DetectContentType(start), ";")
	named := types[strings.ToLower(path.Ext(name))]
	// A JPEG saved as .png is common.
	if named == "" || strings.HasPrefix(named, "image/") && strings.HasPrefix(sniffed, "image/") {
		return sniffed
	}
	return named
}

// Size returns the size in pixels of the image that starts with these bytes, or zeros.
func Size(start []byte) (width, height int) {
	if config, _, err := image.DecodeConfig(bytes.NewReader(start)); err == nil {
		return config.Width, config.Height
	}
	if len(start) > 12 && string(start[4:8]) == "ftyp" && strings.Contains("avif avis heic mif1", string(start[8:12])) {
		// The first "ispe" box holds a version, then the width and the height.
		if _, box, found := bytes.Cut(start, []byte("ispe")); found && len(box) >= 12 {
			return int(binary.BigEndian.Uint32(box[4:])), int(binary.BigEndian.Uint32(box[8:]))
		}
	}
	return svgSize(start)
}

func svgSize(start []byte) (width, height int) {
	decoder := xml.NewDecoder(bytes.NewReader(start))
	for {
		token, err := decoder.Token()
		if err != nil {
			return 0, 0
		}
		root, isElement := token.(xml.StartElement)
		if !isElement {
			continue
		}
		attributes := map[string]string{}
		for _, attribute := range root.Attr {
			attributes[attribute.Name.Local] = attribute.Value
		}
		width, height = pixels(attributes["width"]), pixels(attributes["height"])
		if box := strings.Fields(strings.ReplaceAll(attributes["viewBox"], ",", " ")); (width == 0 || height == 0) && len(box) == 4 {
			width, height = pixels(box[2]), pixels(box[3])
		}
		if root.Name.Local != "svg" || width == 0 || height == 0 {
			return 0, 0
		}
		return width, height
	}
}

func pixels(length string) int {
	if number, err := strconv.ParseFloat(strings.TrimSuffix(length, "px"), 64); err == nil && number > 0 && number < math.MaxInt32 {
		return int(math.Round(number))
	}
	return 0
}
