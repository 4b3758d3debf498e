package figure

import (
	"image/color"

	"gonum.org/v1/plot/palette/moreland"
)

// These are Okabe and Ito's colours, which the colour-blind can tell apart.
var (
	blue          = rgb(0, 114, 178)
	vermilion     = rgb(213, 94, 0)
	bluishGreen   = rgb(0, 158, 115)
	reddishPurple = rgb(204, 121, 167)
	black         = rgb(0, 0, 0)
	orange        = rgb(230, 159, 0)
	skyBlue       = rgb(86, 180, 233)

	// seriesColours are given to a chart's series in turn. Their dashes and marks differ too, for print.
	seriesColours = []color.NRGBA{blue, vermilion, bluishGreen, reddishPurple, black, orange, skyBlue}

	gridColour = color.Gray{Y: 225}
)

const (
	// heatLevels is how many colours a heat map has for values. The one after them is for no value.
	heatLevels   = 64
	noValueLevel = heatLevels
)

func rgb(red, green, blue uint8) color.NRGBA { return color.NRGBA{R: red, G: green, B: blue, A: 255} }

// heatPalette starts at the worst value, and gets steadily lighter, so that a heat map reads without colour.
var heatPalette = newHeatPalette()

func newHeatPalette() color.Palette {
	darkToLight := []color.Color{rgb(8, 29, 88), rgb(34, 94, 168), rgb(65, 182, 196), rgb(237, 248, 177)}
	ramp, err := moreland.NewLuminance(darkToLight)
	if err != nil {
		panic(err) // This fails only for colours that do not get lighter.
	}
	ramp.SetMax(1)
	return append(ramp.Palette(heatLevels).Colors(), color.White)
}
