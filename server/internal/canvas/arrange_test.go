package canvas_test

import (
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/canvas"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/canvas/layout"
)

var geometryAndSides = regexp.MustCompile(`"(x|y|width|height)":-?\d+|,\s*"(from|to)Side":"\w+"`)

func requireSoundLayout(t rapid.TB, before, after string, gap int) {
	t.Helper()
	readBoard(after).requireApart(t, gap)
	if was, is := readBoard(before).members(), readBoard(after).members(); !slices.Equal(was, is) {
		t.Fatalf("members were %v and are %v", was, is)
	}
	if geometryAndSides.ReplaceAllString(before, "") != geometryAndSides.ReplaceAllString(after, "") {
		t.Fatalf("more than geometry and sides changed:\n%s\n%s", before, after)
	}
}

func (b *board) add(kind string, box image.Rectangle) {
	b.Nodes = append(b.Nodes, node{ID: strconv.Itoa(len(b.Nodes)), Type: kind, X: box.Min.X, Y: box.Min.Y, Width: box.Dx(), Height: box.Dy()})
}

func (b *board) join(from, to int) {
	b.Edges = append(b.Edges, edge{ID: fmt.Sprint("e", len(b.Edges)), FromNode: strconv.Itoa(from), ToNode: strconv.Itoa(to)})
}

func (b board) leads(from, to string, seen map[string]bool) bool {
	seen[from] = true
	return from == to || slices.ContainsFunc(b.Edges, func(e edge) bool {
		return e.FromNode == from && !seen[e.ToNode] && b.leads(e.ToNode, to, seen)
	})
}

func between(t *rapid.T, low, high int) int { return rapid.IntRange(low, high).Draw(t, "n") }

func drawBox(t *rapid.T, within, largest int) image.Rectangle {
	return image.Rect(0, 0, between(t, 21, largest), between(t, 21, largest)).Add(image.Pt(between(t, -within, within), between(t, -within, within)))
}

func drawOptions(t *rapid.T) layout.Options {
	return layout.Options{Down: rapid.Bool().Draw(t, "down"), Spacing: between(t, 0, 150)}
}

// drawGroups nests groups in the quarters of area.
func drawGroups(t *rapid.T, b *board, area image.Rectangle, depth int) {
	half := area.Size().Div(2)
	for i := range between(t, 0, depth) {
		box := image.Rectangle{Max: half}.Add(area.Min).Add(image.Pt(i%2*half.X, i/2*half.Y)).Inset(5)
		b.add("group", box)
		drawGroups(t, b, box, depth-1)
	}
}

func TestLayoutOfAnyGraphIsSoundAndRepeatable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var b board
		drawGroups(t, &b, image.Rect(-2000, -2000, 2000, 2000), 3)
		for range between(t, 1, 25) {
			b.add("text", drawBox(t, 2200, 500))
		}
		for range between(t, 0, 40) {
			b.join(between(t, 0, len(b.Nodes)-1), between(t, 0, len(b.Nodes)-1))
		}
		b.Nodes = rapid.Permutation(b.Nodes).Draw(t, "order")
		options := drawOptions(t)
		options.Grid = between(t, 0, 3) == 3
		after := arranged(b.String(), options)
		requireSoundLayout(t, b.String(), after, options.Spacing)
		if again := arranged(b.String(), options); again != after {
			t.Fatal("a second run differs")
		}
		result := readBoard(after)
		for _, e := range result.Edges {
			loopsBack := e.FromSide == e.ToSide && result.leads(e.ToNode, e.FromNode, map[string]bool{})
			if loopsBack || result.node(e.FromNode).box().Overlaps(result.node(e.ToNode).box()) {
				continue
			}
			from, to := result.ends(e)
			out := outward[e.FromSide]
			if out != outward[e.ToSide].Mul(-1) || (to.X-from.X)*out.X+(to.Y-from.Y)*out.Y < 0 {
				t.Fatalf("the sides of %+v do not face each other", e)
			}
		}
	})
}

func TestGroupsThatOverlapKeepTheirMembers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var b board
		for i := range between(t, 2, 6) {
			box := drawBox(t, 300, 900)
			box.Max.X = box.Min.X + box.Dx()/8*8 + i // no two alike
			b.add("group", box)
		}
		for range between(t, 1, 15) {
			b.add("text", drawBox(t, 500, 150))
		}
		if was, is := b.members(), readBoard(arranged(b.String(), drawOptions(t))).members(); !slices.Equal(was, is) {
			t.Fatalf("members were %v and are %v", was, is)
		}
	})
}

func TestCardsPiledWhereTwoGroupsCrossAreSeparated(t *testing.T) {
	var b board
	b.add("group", image.Rect(0, 300, 1200, 600))
	b.add("group", image.Rect(400, 0, 800, 900))
	for _, at := range []image.Point{{450, 350}, {450, 350}, {460, 380}, {20, 350}, {450, 700}, {700, 850}} {
		b.add("text", image.Rect(0, 0, 250, 100).Add(at))
	}
	after, rigid, err := must(canvas.Parse(b.String())).Layout(layout.Options{Spacing: 40})
	if err != nil || !slices.Equal(rigid, []string{"0", "1"}) {
		t.Fatalf("rigid groups are %v, error %v", rigid, err)
	}
	requireSoundLayout(t, b.String(), after, 0)
}

func TestATreeHasNoCrossings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var b board
		arrows := rapid.SampledFrom([]string{"out", "in", "mixed"}).Draw(t, "arrows")
		for i := range between(t, 2, 60) {
			b.add("text", drawBox(t, 1000, 600))
			switch {
			case i == 0:
			case arrows == "in", arrows == "mixed" && rapid.Bool().Draw(t, "inward"):
				b.join(i, between(t, 0, i-1))
			default:
				b.join(between(t, 0, i-1), i)
			}
		}
		b.Nodes, b.Edges = rapid.Permutation(b.Nodes).Draw(t, "nodes"), rapid.Permutation(b.Edges).Draw(t, "edges")
		options := drawOptions(t)
		after := arranged(b.String(), options)
		requireSoundLayout(t, b.String(), after, options.Spacing)
		if n := readBoard(after).crossings(); n > 0 {
			t.Fatalf("%d crossings in %s", n, after)
		}
	})
}

func TestEdgesOfAnAcyclicGraphAllPointForward(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var b board
		for i := range between(t, 3, 20) {
			b.add("text", drawBox(t, 1000, 400))
			for range min(i, 2) {
				b.join(between(t, 0, i-1), i)
			}
		}
		options := drawOptions(t)
		after := arranged(b.String(), options)
		for _, e := range readBoard(after).Edges {
			if want := map[bool]string{false: "right", true: "bottom"}[options.Down]; e.FromSide != want {
				t.Fatalf("%+v should leave from the %s", e, want)
			}
		}
		if arranged(after, options) != after {
			t.Fatal("laying it out again moved something")
		}
	})
}

func TestGridKeepsReadingOrderAndTheCorner(t *testing.T) {
	var b board
	for _, at := range []image.Point{{900, 110}, {-50, 100}, {300, 900}, {400, 120}} {
		b.add("text", image.Rect(0, 0, 200, 100).Add(at))
	}
	var got []image.Point
	for _, n := range readBoard(arranged(b.String(), layout.Options{Grid: true, Spacing: 20})).Nodes {
		got = append(got, n.box().Min)
	}
	if want := []image.Point{{-50, 220}, {-50, 100}, {170, 220}, {170, 100}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLayoutGivesGeometryToNodesWithoutAndSkipsDanglingEdges(t *testing.T) {
	after := readBoard(arranged(`{"nodes":[{"id":"a","type":"text","text":"A"},{"id":"b","type":"text","text":"B","x":1e99,"y":0.5,"width":-3}],
		"edges":[{"id":"e","fromNode":"a","toNode":"gone"}]}`, layout.Options{Spacing: 10}))
	after.requireApart(t, 10)
	if after.node("b").Width != 250 || after.Edges[0].FromSide != "" {
		t.Errorf("got %v", after)
	}
}

func TestLayoutRefusesAHugeCanvas(t *testing.T) {
	_, _, err := must(canvas.Parse(randomBoard(5001, 0, 0).String())).Layout(layout.Options{})
	if !errors.Is(err, canvas.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

// randomBoard joins nodes that are at most reach apart in the file, either way round.
func randomBoard(nodes, edges, reach int) (b board) {
	random := rand.New(rand.NewPCG(1, 2))
	for range nodes {
		b.add("text", image.Rect(0, 0, 200+random.IntN(200), 60+random.IntN(200)))
	}
	for range edges {
		from := random.IntN(nodes)
		b.join(from, (from+nodes+random.IntN(2*reach+1)-reach)%nodes)
	}
	return b
}

// BenchmarkLayout covers parsing, arranging and writing.
func BenchmarkLayout(b *testing.B) {
	for _, size := range [][3]int{{1000, 2000, 500}, {1000, 2000, 10}, {5000, 20000, 2500}} {
		text := randomBoard(size[0], size[1], size[2]).String()
		b.Run(fmt.Sprintf("nodes=%d/edges=%d/reach=%d", size[0], size[1], size[2]), func(b *testing.B) {
			for b.Loop() {
				arranged(text, layout.Options{Spacing: layout.DefaultSpacing})
			}
		})
	}
}
