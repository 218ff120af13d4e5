package tools

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/canvas"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

type canvasReadInput struct {
	Path string `json:"path"`
	Paging
}

type canvasReadResult struct {
	Path     string `json:"path"`
	Revision string `json:"revision"`
	canvas.Page
	NextCursor string   `json:"nextCursor,omitzero"`
	Warnings   []string `json:"warnings,omitzero"`
}

var canvasRead = Read[canvasReadInput, canvasReadResult]{
	Name:   "canvas_read",
	Doc:    "Read a canvas: nodes and edges with all their fields, other root keys in extra, and its problems. A large one continues by nextCursor.",
	Traits: Traits{Presets: Full | SafeLocal | ReadOnly},
	Run: func(ctx context.Context, c *Call, in canvasReadInput) (canvasReadResult, error) {
		file, err := c.Read(ctx, in.Path, vault.Canvas)
		if err != nil {
			return canvasReadResult{}, err
		}
		board, err := parseCanvas(file.Path, file.Text)
		if err != nil {
			return canvasReadResult{}, err
		}
		from, err := readCanvasCursor(in.Cursor, file.Revision)
		if err != nil {
			return canvasReadResult{}, err
		}
		var listingErr error
		listing := sync.OnceValue(func() (paths []string) {
			paths, listingErr = c.AllPaths(ctx)
			return paths
		})
		exists := func(path string) bool {
			_, found := slices.BinarySearch(listing(), norm.NFC.String(path))
			return found
		}

		const framing = 160 // the cursor, and the fields around a part
		result := canvasReadResult{Path: file.Path, Revision: file.Revision, Warnings: file.Warnings}
		var next canvas.Position
		result.Page, next = board.Page(from, cmp.Or(in.Limit, math.MaxInt), c.ResultBytes-sizeOf(result)-framing, exists)
		if next != (canvas.Position{}) {
			result.NextCursor = writeCursor(next.Item, file.Revision) + "." + strconv.Itoa(next.Offset)
		}
		return result, listingErr
	},
}

func readCanvasCursor(cursor, revision string) (from canvas.Position, err error) {
	if cursor == "" {
		return from, nil
	}
	item, offset, _ := strings.Cut(cursor, ".")
	if from.Offset, err = strconv.Atoi(offset); err != nil || item == "" {
		return from, fault.InvalidArgument.Errorf("the cursor is not one that this tool gave; pass nextCursor unchanged, or leave it out to start again")
	}
	from.Item, err = readCursor(item, revision)
	return from, err
}

func parseCanvas(path, text string) (*canvas.Canvas, error) {
	board, err := canvas.Parse(text)
	if err != nil {
		return nil, fault.InvalidArgument.Errorf("%q cannot be read as a canvas and is left as it is: %w; mend it in a text editor, or delete it", path, err)
	}
	return board, nil
}
