package render

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"commbench/results/report"
)

// heatPalette darkens steadily towards the bad end, so that it reads without colour. Its last entry is for no value.
func heatPalette() color.Palette {
	ramp, err := moreland.NewLuminance([]color.Color{color.NRGBA{8, 29, 88, 255}, color.NRGBA{34, 94, 168, 255}, color.NRGBA{65, 182, 196, 255}, color.NRGBA{237, 248, 177, 255}})
	if err != nil {
		panic(err) // the colours above rise in luminance
	}
	ramp.SetMax(1)
	return append(ramp.Palette(shadeCount).Colors(), color.White)
}

const shadeCount = 64

// heatImage has that many pixels a side for each cell.
func heatImage(h *report.Heatmap, rows, columns, pixels int) image.Image {
	picture := image.NewPaletted(image.Rect(0, 0, columns*pixels, rows*pixels), heatPalette())
	for i := range picture.Pix {
		picture.Pix[i] = shadeCount
		if value := h.Values[i/picture.Stride/pixels*columns+i%picture.Stride/pixels]; !unmeasured(value) {
			picture.Pix[i] = uint8(math.Round((1 - badness(h, value)) * (shadeCount - 1)))
		}
	}
	return picture
}

// scaleImage runs from High at the top to Low at the bottom.
func scaleImage(h *report.Heatmap) image.Image {
	scale := *h
	scale.Values = make([]float32, shadeCount)
	for i := range scale.Values {
		scale.Values[i] = h.High - (h.High-h.Low)*float32(i)/(shadeCount-1)
	}
	return heatImage(&scale, shadeCount, 1, 4)
}

func heatPanel(h *report.Heatmap) func(draw.Canvas) {
	const pixels, labelled = 256, 16
	small, _ := h.Shrunk(pixels)
	n := len(small.Labels)
	p, scale := newPlot(h.Title), newPlot(h.Unit)
	p.Add(plotter.NewImage(heatImage(small, n, n, 2*pixels/n), 0, 0, float64(n), float64(n)))
	var across, down plot.ConstantTicks
	for i := 0; i < n; i += (n + labelled - 1) / labelled {
		across = append(across, plot.Tick{Value: float64(i) + 0.5, Label: harmless(small.Labels[i])})
		down = append(down, plot.Tick{Value: float64(n-i) - 0.5, Label: harmless(small.Labels[i])})
	}
	p.X.Label.Text, p.X.Tick.Marker, p.Y.Label.Text, p.Y.Tick.Marker = "to", across, "from", down
	p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/2, draw.XRight, draw.YCenter
	scale.Add(plotter.NewImage(scaleImage(h), 0, float64(h.Low), 1, float64(h.High)))
	scale.HideX()
	return func(c draw.Canvas) {
		width, side := c.Size().X, c.Size().Y+20
		p.Draw(draw.Crop(c, 60, side+60-width, 0, 0))
		scale.Draw(draw.Crop(c, side+80, side+135-width, 55, 0))
	}
}
