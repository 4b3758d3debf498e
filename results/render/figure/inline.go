package figure

import (
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A Size is the width and height at which a chart's text has its natural size.
type Size struct{ width, height vg.Length }

// A page scales a drawing to its width, and the text with it. So it holds a drawing for each kind of screen.
var (
	// Wide is for a desktop's window and for paper.
	Wide = Size{width: 23 * vg.Centimeter, height: 8 * vg.Centimeter}
	// Narrow is for a phone.
	Narrow = Size{width: 10 * vg.Centimeter, height: 7 * vg.Centimeter}
)

// A Drawing is a chart as an element of a page.
type Drawing struct {
	// SVG is safe to put in a page, because the plotting library escapes the text in it.
	SVG string
	// These place the area within the axes, as shares of the drawing's width and height.
	Left, Top, Width, Height float64
}

// Draw draws the axes and the series. The page adds all names and the legend, since it can wrap their text.
func (c *Chart) Draw(size Size) Drawing {
	svg := vgsvg.New(size.width, size.height)
	canvas := padded(draw.New(svg))
	c.draw(canvas)
	area := c.plot.DataCanvas(canvas)
	return Drawing{
		SVG:    element(svg),
		Left:   float64(area.Min.X / size.width),
		Top:    float64(1 - area.Max.Y/size.height),
		Width:  float64(area.Size().X / size.width),
		Height: float64(area.Size().Y / size.height),
	}
}

// Place says where Draw has put a point, as shares of the area within the axes, from its top left corner.
func (c *Chart) Place(series, point int) (across, down float64) {
	position := c.positions[series][point]
	return c.plot.X.Norm(position.X), 1 - c.plot.Y.Norm(position.Y)
}

// Key draws the line and the mark that stand for a series in a legend.
func (c *Chart) Key(series int) string {
	svg := vgsvg.New(keyWidth, keyHeight)
	canvas := draw.New(svg)
	for _, thumbnail := range c.thumbnails[series] {
		thumbnail.Thumbnail(&canvas)
	}
	return element(svg)
}

// element leaves out the XML declaration, which may not stand within a page.
func element(svg *vgsvg.Canvas) string {
	var document strings.Builder
	_, _ = svg.WriteTo(&document) // Writing to memory cannot fail.
	_, rest, _ := strings.Cut(document.String(), "<svg")
	return "<svg" + rest
}
