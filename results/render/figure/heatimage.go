package figure

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"commbench/results/report"
	"commbench/results/words"
)

const (
	// A plot has up to mostPlottedRows, in an image of about heatPixels a side, and labels up to mostLabelledRows.
	mostPlottedRows  = 256
	heatPixels       = 2 * mostPlottedRows
	mostLabelledRows = 16
	// scalePixels is the side of one colour's square in the scale.
	scalePixels = 4
)

// The layout of a heat map's panel, in points.
const (
	heatLeftMargin = 60
	// heatExtraWidth makes up for the title and the labels, so that the cells come out about square.
	heatExtraWidth    = 20
	scaleGap          = 20
	scaleWidth        = 70
	scaleBottomMargin = 55
)

// HeatImage draws a heat map with as many whole pixels for each cell as fit in mostPixels a side.
// A viewer of PDF would blur a picture that had only one pixel for each cell.
func HeatImage(h *report.Heatmap, mostPixels int) image.Image {
	return heatImage(h, len(h.Labels), mostPixels/len(h.Labels))
}

// HeatColour returns the colour of a value's cell.
func HeatColour(h *report.Heatmap, value float32) color.Color {
	return heatPalette[heatLevel(h, value)]
}

// heatImage draws the values of a heat map that has that many columns. Each cell has cellPixels a side.
func heatImage(h *report.Heatmap, columns, cellPixels int) image.Image {
	width := columns * cellPixels
	height := len(h.Values) / columns * cellPixels
	picture := image.NewPaletted(image.Rect(0, 0, width, height), heatPalette)
	for y := range height {
		for x := range width {
			row, column := y/cellPixels, x/cellPixels
			picture.SetColorIndex(x, y, heatLevel(h, h.Values[row*columns+column]))
		}
	}
	return picture
}

// heatLevel returns a value's place in heatPalette.
func heatLevel(h *report.Heatmap, value float32) uint8 {
	if math.IsNaN(float64(value)) {
		return noValueLevel
	}
	goodness := 1 - h.Badness(value)
	return uint8(math.Round(goodness * (heatLevels - 1)))
}

// scaleOf has a value for each colour, from Low to High.
func scaleOf(h *report.Heatmap) *report.Heatmap {
	scale := *h
	scale.Values = make([]float32, heatLevels)
	for i := range scale.Values {
		scale.Values[i] = h.Low + (h.High-h.Low)*float32(i)/(heatLevels-1)
	}
	return &scale
}

// ScaleImage runs from Low on the left to High on the right.
func ScaleImage(h *report.Heatmap) image.Image { return heatImage(scaleOf(h), heatLevels, 1) }

// uprightScaleImage runs from High at the top to Low at the bottom.
func uprightScaleImage(h *report.Heatmap) image.Image {
	scale := scaleOf(h)
	slices.Reverse(scale.Values)
	return heatImage(scale, 1, scalePixels)
}

// heatPanel draws a matrix, with its scale on the right.
func heatPanel(h *report.Heatmap) panel {
	matrix := matrixPlot(h)
	scale := newPlot("")
	scale.Y.Label.Text = h.Unit
	scale.Add(plotter.NewImage(uprightScaleImage(h), 0, float64(h.Low), 1, float64(h.High)))
	scale.HideX()

	drawBoth := func(c draw.Canvas) {
		matrixRight := heatLeftMargin + c.Size().Y + heatExtraWidth
		scaleLeft := matrixRight + scaleGap
		// Crop moves each edge, so a right edge is given as its distance from the canvas's right edge.
		matrix.Draw(draw.Crop(c, heatLeftMargin, matrixRight-c.Size().X, 0, 0))
		scale.Draw(draw.Crop(c, scaleLeft, scaleLeft+scaleWidth-c.Size().X, scaleBottomMargin, 0))
	}
	return panel{height: panelHeight, draw: drawBoth}
}

func matrixPlot(h *report.Heatmap) *plot.Plot {
	small := h.Shrunk(mostPlottedRows)
	rows := len(small.Labels)
	side := float64(rows)
	p := newPlot(h.Title)
	p.Add(plotter.NewImage(HeatImage(small, heatPixels), 0, 0, side, side))

	var across, down plot.ConstantTicks
	rowsPerLabel := (rows + mostLabelledRows - 1) / mostLabelledRows
	for i := 0; i < rows; i += rowsPerLabel {
		label := words.WithoutControls(small.Labels[i])
		middle := float64(i) + 0.5
		across = append(across, plot.Tick{Value: middle, Label: label})
		down = append(down, plot.Tick{Value: side - middle, Label: label})
	}
	p.X.Label.Text = "to"
	p.X.Tick.Marker = across
	p.X.Tick.Label.Rotation = math.Pi / 2
	p.X.Tick.Label.XAlign = draw.XRight
	p.X.Tick.Label.YAlign = draw.YCenter
	p.Y.Label.Text = "from"
	p.Y.Tick.Marker = down
	return p
}
