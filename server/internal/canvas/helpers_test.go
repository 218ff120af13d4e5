package canvas_test

import (
	"encoding/json"
	"errors"
	"flag"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/canvas"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/canvas/layout"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // a default; the command line is parsed later
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

var errNoFile = errors.New("no such file")

// vaultFiles stands for a vault with one note and one picture.
func vaultFiles(path string) (string, error) {
	for _, file := range []string{"Notes/Plan.md", "sky.png"} {
		if strings.EqualFold(path, file) {
			return file, nil
		}
	}
	return "", errNoFile
}

func inVault(path string) bool {
	_, err := vaultFiles(path)
	return err == nil
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func objects(list string) (items []canvas.Object) {
	if err := json.Unmarshal([]byte("["+list+"]"), &items); err != nil {
		panic(err)
	}
	return items
}

// upsert takes nodes and edges as JSON objects separated by commas.
func upsert(text, nodes, edges string) (string, error) {
	outcome, err := must(canvas.Parse(text)).Put(canvas.Change{Nodes: objects(nodes), Edges: objects(edges), Merge: true, Files: vaultFiles})
	return outcome.Text, err
}

func arranged(text string, options layout.Options) string {
	text, _, err := must(canvas.Parse(text)).Layout(options)
	return must(text, err)
}

func corpusCanvas(t *testing.T) string {
	t.Helper()
	dir := os.Getenv("VAULT_CORPUS")
	if dir == "" {
		t.Skip("set VAULT_CORPUS to test against a real canvas")
	}
	return string(must(os.ReadFile(filepath.Join(dir, "canvases", "advanced.canvas"))))
}

// board is a canvas as encoding/json reads it, apart from the code under test.
type board struct {
	Nodes []node `json:"nodes"`
	Edges []edge `json:"edges"`
}

type node struct {
	ID     string `json:"id"`
	Type   string `json:"type"`
	Text   string `json:"text"`
	Label  string `json:"label,omitempty"`
	Color  string `json:"color,omitempty"`
	X      int    `json:"x"`
	Y      int    `json:"y"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

type edge struct {
	ID       string `json:"id"`
	FromNode string `json:"fromNode"`
	FromSide string `json:"fromSide,omitempty"`
	ToNode   string `json:"toNode"`
	ToSide   string `json:"toSide,omitempty"`
	Label    string `json:"label,omitempty"`
}

func readBoard(text string) (b board) {
	err := json.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &b)
	return must(b, err)
}

func (b board) String() string { return string(must(json.Marshal(b))) }

func (b board) node(id string) node {
	for _, n := range b.Nodes {
		if n.ID == id {
			return n
		}
	}
	panic("no node " + id)
}

func (n node) box() image.Rectangle { return image.Rect(n.X, n.Y, n.X+n.Width, n.Y+n.Height) }

var outward = map[string]image.Point{"top": {0, -1}, "right": {1, 0}, "bottom": {0, 1}, "left": {-1, 0}}

func (n node) anchor(side string) image.Point {
	return image.Pt(n.X+n.Width*(1+outward[side].X)/2, n.Y+n.Height*(1+outward[side].Y)/2)
}

func (b board) ends(e edge) (from, to image.Point) {
	return b.node(e.FromNode).anchor(e.FromSide), b.node(e.ToNode).anchor(e.ToSide)
}

func (b board) crossings() (count int) {
	separates := func(a, b, p, q image.Point) bool {
		turn := func(p image.Point) float64 { return float64((b.X-a.X)*(p.Y-a.Y) - (b.Y-a.Y)*(p.X-a.X)) }
		return turn(p)*turn(q) < 0
	}
	for i, e := range b.Edges {
		p, q := b.ends(e)
		for _, other := range b.Edges[:i] {
			if r, s := b.ends(other); separates(p, q, r, s) && separates(r, s, p, q) {
				count++
			}
		}
	}
	return count
}

func (b board) requireApart(t rapid.TB, gap int) {
	t.Helper()
	for i, n := range b.Nodes {
		for _, other := range b.Nodes[:i] {
			if n.Type != "group" && other.Type != "group" && n.box().Inset(-gap).Overlaps(other.box()) {
				t.Fatalf("%s at %v is within %d of %s at %v", n.ID, n.box(), gap, other.ID, other.box())
			}
		}
	}
}

// members lists "group>member" pairs.
func (b board) members() (pairs []string) {
	for _, group := range b.Nodes {
		for _, n := range b.Nodes {
			if group.Type == "group" && n.ID != group.ID && n.box().In(group.box()) {
				pairs = append(pairs, group.ID+">"+n.ID)
			}
		}
	}
	return pairs
}

func (n node) covers(p image.Point) bool { return p.In(n.box().Inset(3)) }
