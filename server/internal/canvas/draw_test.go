package canvas_test

import (
	"cmp"
	"image"
	"image/color"
	"image/color/palette"
	"image/png"
	"math"
	"os"
	"strings"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// curve samples an edge as a cubic that leaves and enters at right angles.
func (b board) curve(e edge) []image.Point {
	from, to := b.ends(e)
	distance := math.Hypot(float64(to.X-from.X), float64(to.Y-from.Y))
	reach := min(max(int(distance/2), 70), 150)
	controls := [4]image.Point{from, from.Add(outward[e.FromSide].Mul(reach)), to.Add(outward[e.ToSide].Mul(reach)), to}
	points := make([]image.Point, 2*int(distance)+400)
	for i := range points {
		t := float64(i) / float64(len(points)-1)
		var x, y float64
		for k, weight := range [4]float64{(1 - t) * (1 - t) * (1 - t), 3 * t * (1 - t) * (1 - t), 3 * t * t * (1 - t), t * t * t} {
			x, y = x+weight*float64(controls[k].X), y+weight*float64(controls[k].Y)
		}
		points[i] = image.Pt(int(math.Round(x)), int(math.Round(y)))
	}
	return points
}

var (
	ink     = color.RGBA{0x33, 0x33, 0x33, 0xff}
	grey    = color.RGBA{0x88, 0x88, 0x88, 0xff}
	presets = map[string]color.RGBA{
		"1": {0xe9, 0x31, 0x47, 0xff}, "2": {0xec, 0x75, 0x00, 0xff}, "3": {0xe0, 0xac, 0x00, 0xff},
		"4": {0x08, 0xb9, 0x4e, 0xff}, "5": {0x00, 0xbf, 0xbc, 0xff}, "6": {0x78, 0x52, 0xee, 0xff},
	}
)

type picture struct {
	*image.RGBA
	font *opentype.Font
}

// draw writes an approximation of how Obsidian shows the board.
func (b board) draw(path string) error {
	var bounds image.Rectangle
	for _, n := range b.Nodes {
		bounds = bounds.Union(n.box().Inset(-10))
	}
	for _, e := range b.Edges {
		for _, at := range b.curve(e) {
			bounds = bounds.Union(image.Rectangle{at, at}.Inset(-1))
		}
	}
	p := picture{image.NewRGBA(bounds.Inset(-40)), must(opentype.Parse(goregular.TTF))}
	p.fill(p.Rect, color.White)
	for _, n := range b.Nodes {
		p.node(n)
	}
	for _, e := range b.Edges {
		p.edge(e, b.curve(e))
	}
	const longestSide = 1500
	size := p.Rect.Size()
	small := image.NewRGBA(image.Rectangle{Max: size.Mul(longestSide).Div(max(size.X, size.Y, longestSide))})
	draw.CatmullRom.Scale(small, small.Rect, p, p.Rect, draw.Src, nil)
	indexed := image.NewPaletted(small.Rect, palette.Plan9)
	draw.Draw(indexed, indexed.Rect, small, image.Point{}, draw.Src)
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return cmp.Or(png.Encode(file, indexed), file.Close())
}

func (p picture) fill(r image.Rectangle, c color.Color) {
	draw.Draw(p.RGBA, r, image.NewUniform(c), image.Point{}, draw.Src)
}

func (p picture) pen(size float64) *font.Drawer {
	return &font.Drawer{Dst: p, Src: image.NewUniform(ink), Face: must(opentype.NewFace(p.font, &opentype.FaceOptions{Size: size, DPI: 72}))}
}

func (p picture) node(n node) {
	p.fill(n.box(), cmp.Or(presets[n.Color], grey))
	if n.Type == "group" {
		p.fill(n.box().Inset(2), color.Gray{0xee})
		pen := p.pen(22)
		pen.Dot = fixed.P(n.X, n.Y-12)
		pen.DrawString(n.Label)
		return
	}
	p.fill(n.box().Inset(2), color.White)
	y := n.Y + 12
	for line := range strings.Lines(n.Text) {
		pen, height := p.pen(16), 24
		if strings.HasPrefix(line, "#") {
			pen, height, line = p.pen(24), 28, strings.TrimLeft(line, "#")
		}
		y += height
		pen.Dot = fixed.P(n.X+24, y)
		for word := range strings.FieldsSeq(line) {
			if (pen.Dot.X + pen.MeasureString(word)).Ceil() > n.X+n.Width-24 {
				y += height
				pen.Dot = fixed.P(n.X+24, y)
			}
			pen.DrawString(word + " ")
		}
	}
}

func (p picture) edge(e edge, curve []image.Point) {
	dot := func(at image.Point) { p.fill(image.Rectangle{at, at}.Inset(-1), grey) }
	for _, at := range curve {
		dot(at)
	}
	back := outward[e.ToSide]
	for along := range 14 {
		for across := -along / 2; across <= along/2; across++ {
			dot(curve[len(curve)-1].Add(back.Mul(along)).Add(image.Pt(back.Y, back.X).Mul(across)))
		}
	}
	if e.Label != "" {
		pen, at := p.pen(18), curve[len(curve)/2]
		half := pen.MeasureString(e.Label).Ceil() / 2
		p.fill(image.Rect(at.X-half-4, at.Y-12, at.X+half+4, at.Y+12), color.White)
		pen.Dot = fixed.P(at.X-half, at.Y+6)
		pen.DrawString(e.Label)
	}
}
