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

//go:embed report.html
var page string

// mostHovered is how many rows a page's heat map has, at most.
const mostHovered = 1280

type pageHeat struct {
	*report.Heatmap
	// By is how many hosts a row stands for.
	By             int
	Picture, Scale template.URL
	// Packed holds the values as little-endian floats.
	Packed string
}

// Last is the last row's label.
func (h pageHeat) Last() string { return h.Labels[len(h.Labels)-1] }

func dataURL(picture image.Image) template.URL {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture) // memory takes any write
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(encoded.Bytes()))
}

func heatForPage(h *report.Heatmap) (pageHeat, error) {
	small, by := h.Shrunk(mostHovered)
	packed, err := binary.Append(nil, binary.LittleEndian, small.Values)
	n := len(small.Labels)
	return pageHeat{small, by, dataURL(heatImage(small, n, n, 1)), dataURL(scaleImage(h)), base64.StdEncoding.EncodeToString(packed)}, err
}

// chartForPage relies on the plotting library to escape the text in its SVG.
func chartForPage(chart report.Chart) (template.HTML, error) {
	var svg strings.Builder
	err := drawPanels(&svg, "svg", chartPanel(chart))
	_, element, _ := strings.Cut(svg.String(), "<svg")
	return template.HTML("<svg" + element), err
}

func writeHTML(w *bufio.Writer, r *report.Report, _ int) error {
	layout, err := template.New("").Funcs(template.FuncMap{
		"charts": charts, "chart": chartForPage, "heat": heatForPage, "listed": listedFacts, "cell": forPeople,
		"number": func(x float32) string { return words.Number(float64(x)) },
		"words":  func(cell any) bool { _, isText := cell.(string); return isText },
	}).Parse(page)
	if err != nil {
		return err
	}
	return layout.Execute(w, r)
}
