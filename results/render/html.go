package render

import (
	"bufio"
	"bytes"
	_ "embed"
	"encoding/base64"
	"encoding/binary"
	"html/template"
	"image"
	"image/png"
	"strings"

	"commbench/results/report"
	"commbench/results/words"
)

// The page holds its style and its script, so that it needs no network.
var (
	//go:embed page/report.html
	pageLayout string
	//go:embed page/report.css
	pageStyle string
	//go:embed page/heatmap.js
	pageScript string
)

const (
	// mostPageRows bounds a page's heat map, which holds the value of every cell.
	mostPageRows = 1280
	// mostPageLabels fit beside a heat map. A larger one has only its first and last labels.
	mostPageLabels = 24
)

var pageFunctions = template.FuncMap{
	"style":  func() template.CSS { return template.CSS(pageStyle) },
	"script": func() template.JS { return template.JS(pageScript) },
	"charts": charts,
	"chart":  chartForPage,
	"heat":   heatForPage,
	"listed": listedFacts,
	"cell":   forPeople,
	"isText": isText,
	"number": func(x float32) string { return words.Number(float64(x)) },
}

func writeHTML(w *bufio.Writer, r *report.Report, _ int) error {
	layout, err := template.New("").Funcs(pageFunctions).Parse(pageLayout)
	if err != nil {
		return err
	}
	return layout.Execute(w, r)
}

func isText(cell any) bool {
	_, isString := cell.(string)
	return isString
}

// A pageHeat is a heat map as the page's template needs it.
type pageHeat struct {
	*report.Heatmap
	Picture, Scale template.URL
	// Packed holds the values as little-endian floats, in base64.
	Packed string
}

// Last is the last row's label.
func (h pageHeat) Last() string { return h.Labels[len(h.Labels)-1] }

// LabelsFit reports whether there is room for the label of every row.
func (h pageHeat) LabelsFit() bool { return len(h.Labels) <= mostPageLabels }

func heatForPage(h *report.Heatmap) (pageHeat, error) {
	small := h.Shrunk(mostPageRows)
	packed, err := binary.Append(nil, binary.LittleEndian, small.Values)
	if err != nil {
		return pageHeat{}, err
	}
	return pageHeat{
		Heatmap: small,
		Picture: dataURL(heatImage(small, len(small.Labels), 1)),
		Scale:   dataURL(scaleImage(h)),
		Packed:  base64.StdEncoding.EncodeToString(packed),
	}, nil
}

func dataURL(picture image.Image) template.URL {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture) // Writing to memory cannot fail.
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(encoded.Bytes()))
}

// chartForPage relies on the plotting library to escape the text in its SVG.
func chartForPage(chart report.Chart) (template.HTML, error) {
	var svg strings.Builder
	if err := drawPanels(&svg, "svg", chartPanel(chart)); err != nil {
		return "", err
	}
	// Within a page, the element must stand without the XML declaration before it.
	_, element, _ := strings.Cut(svg.String(), "<svg")
	return template.HTML("<svg" + element), nil
}
