package canvas_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/canvas"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/canvas/layout"
)

var pictures = flag.String("pictures", "", "draw the laid-out scenes as PNG files in this folder")

// sketch adds to a canvas from lines of "from > to" or "from > to: label". Each name
// is a card's id, and its text if the card is new.
func sketch(text, lines string) string {
	var nodes, edges []string
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		pair, label, _ := strings.Cut(strings.TrimSpace(line), ": ")
		from, to, _ := strings.Cut(pair, " > ")
		for _, name := range []string{from, to} {
			card := fmt.Sprintf(`{"id":"%s","type":"text","text":"%[1]s"}`, name)
			if !slices.Contains(nodes, card) && !strings.Contains(text, `"id":"`+name+`"`) {
				nodes = append(nodes, card)
			}
		}
		edges = append(edges, fmt.Sprintf(`{"fromNode":"%s","toNode":"%s","label":"%s"}`, from, to, label))
	}
	return must(upsert(text, strings.Join(nodes, ","), strings.Join(edges, ",")))
}

func mindMap() string {
	return sketch(must(upsert("", `{"id":"root","type":"text","text":"# Kitchen garden\nWhat to do before spring","color":"4"},
		{"id":"soil","type":"text","text":"## Soil\n- Test the pH\n- Turn the compost\n- Order two loads of bark for the paths between the beds","color":"2"}`, "")), `
		root > soil
		root > Beds
		root > Water
		root > Tools
		soil > Lime
		soil > Leaf mould
		Beds > Roots
		Beds > Greens
		Beds > Herbs
		Greens > Kale
		Greens > Chard, which stands through the winter if it is sown by the middle of August
		Water > Rain barrel`)
}

func flowchart() string {
	return sketch("", `
		Idea > Draft
		Draft > Review
		Review > Revise: changes
		Revise > Draft: again
		Review > Copy edit: approved
		Review > Artwork
		Copy edit > Publish
		Artwork > Publish
		Idea > Shelve: not now`)
}

func groupedBoard() string {
	nodes := []string{`{"id":"Q3","type":"group","label":"Third quarter","x":450,"y":-100,"width":1000,"height":1100}`}
	for column, names := range [][]string{
		{"Research", "Interviews", "Survey", "Support tickets"},
		{"Build", "Search", "Sync", "Onboarding"},
		{"Launch", "Docs", "Beta", "Release"},
		{"Later", "Themes", "Plugins"},
	} {
		x := column * 500
		nodes = append(nodes, fmt.Sprintf(`{"id":%q,"type":"group","label":%[1]q,"x":%d,"y":0,"width":400,"height":900,"color":"%d"}`, names[0], x, column+3))
		for row, name := range names[1:] {
			nodes = append(nodes, fmt.Sprintf(`{"id":%q,"type":"text","text":%[1]q,"x":%d,"y":%d}`, name, x+40+row*10, 100+row*50))
		}
	}
	return sketch(must(upsert("", strings.Join(nodes, ","), "")), `
		Interviews > Onboarding
		Survey > Search
		Support tickets > Sync
		Onboarding > Docs
		Search > Beta
		Sync > Beta
		Beta > Release
		Docs > Release`)
}

func dependencies() string {
	return sketch("", `
		app > server
		app > settings
		app > log
		server > tools
		server > policy
		server > log
		tools > vault
		tools > parser
		vault > index
		vault > journal
		index > parser
		ping > pong: ask
		pong > ping: answer`)
}

func TestEverydayDiagramsComeOutClean(t *testing.T) {
	scenes := map[string]string{"mind-map": mindMap(), "flowchart": flowchart(), "board": groupedBoard(), "dependencies": dependencies()}
	for name, text := range scenes {
		for direction, down := range map[string]bool{"right": false, "down": true} {
			t.Run(name+"-"+direction, func(t *testing.T) {
				b := readBoard(arranged(text, layout.Options{Down: down, Spacing: layout.DefaultSpacing}))
				drawIfAsked(t, b, name+"-"+direction)
				b.requireApart(t, layout.DefaultSpacing)
				if n := b.crossings(); n > 0 {
					t.Errorf("%d crossings", n)
				}
				for _, e := range b.Edges {
					curve := b.curve(e)
					for _, n := range b.Nodes {
						if n.Type != "group" && slices.ContainsFunc(curve, n.covers) {
							t.Errorf("%s > %s passes behind %s", e.FromNode, e.ToNode, n.ID)
						}
					}
				}
			})
		}
	}
}

func TestARealCanvasKeepsItsGroupsThroughLayout(t *testing.T) {
	text := corpusCanvas(t)
	for name, grid := range map[string]bool{"layered": false, "grid": true} {
		after := arranged(text, layout.Options{Grid: grid, Spacing: layout.DefaultSpacing})
		drawIfAsked(t, readBoard(after), "advanced-"+name)
		requireSoundLayout(t, text, after, layout.DefaultSpacing)
		if got := must(canvas.Parse(after)).Problems(inVault); len(got) != 1 {
			t.Errorf("want only its one missing file, got %v", got)
		}
	}
}

func drawIfAsked(t *testing.T, b board, name string) {
	t.Helper()
	if *pictures != "" {
		if err := b.draw(filepath.Join(*pictures, name+".png")); err != nil {
			t.Fatal(err)
		}
	}
}
