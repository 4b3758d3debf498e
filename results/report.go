package results

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
)

// A Report is what analysis says of a run. Renderers lay it out and compute nothing.
type Report struct {
	Title string `json:"title"`
	Kind  Kind   `json:"kind"`
	// Verdict is set by an acceptance or a gate.
	Verdict  Verdict `json:"verdict,omitempty"`
	Complete bool    `json:"complete"`
	// Headline answers the user's question, and stands first.
	Headline []string  `json:"headline,omitempty"`
	Findings []Finding `json:"findings"`
	Untested []string  `json:"untested,omitempty"`
	// GoodHosts and BadHosts are in Slurm's notation. A host in doubt is in neither.
	GoodHosts *string   `json:"good_hosts,omitempty"`
	BadHosts  *string   `json:"bad_hosts,omitempty"`
	Sections  []Section `json:"sections,omitempty"`
	// Conclusions end the report.
	Conclusions []string `json:"conclusions,omitempty"`
	// About says how the run was made.
	About []Fact `json:"about,omitempty"`
	// Data is the one table that CSV prints and JSON has as "rows".
	Data Table `json:"-"`
	// Checks are what JUnit lists.
	Checks []Check `json:"-"`
	// OSU holds the curves by OSU's definition of the figure.
	OSU []OSUCurve `json:"-"`
}

// A Verdict is the outcome of an acceptance or a gate.
type Verdict string

// The verdicts.
const (
	Pass       Verdict = "pass"
	Fail       Verdict = "fail"
	Incomplete Verdict = "incomplete"
)

// Severity grades a finding.
type Severity string

// The severities.
const (
	SeverityFail Severity = "fail"
	SeverityWarn Severity = "warn"
	SeverityInfo Severity = "info"
)

// FindingKind is the machine-readable name of a finding.
type FindingKind string

// The kinds of finding.
const (
	SlowHost      FindingKind = "slow-host"
	SlowLink      FindingKind = "slow-link"
	PacketLoss    FindingKind = "packet-loss"
	Congestion    FindingKind = "congestion"
	Unreachable   FindingKind = "unreachable"
	MTU           FindingKind = "mtu"
	LinkErrors    FindingKind = "link-errors"
	Mismatch      FindingKind = "mismatch"
	Corruption    FindingKind = "corruption"
	BelowExpected FindingKind = "below-expected"
	Stall         FindingKind = "stall"
	SharedCore    FindingKind = "shared-core"
	Transport     FindingKind = "transport"
	Skipped       FindingKind = "skipped"
	Unfinished    FindingKind = "incomplete"
	Disturbance   FindingKind = "disturbance"
	Regression    FindingKind = "regression"
	SameLibrary   FindingKind = "same-library"
	Step          FindingKind = "step"
	Unread        FindingKind = "unread"
)

// A Finding is something that the user should know, with what to do about it.
type Finding struct {
	Kind     FindingKind `json:"kind"`
	Severity Severity    `json:"severity"`
	// Hosts are confirmed culprits. The ends of a bad link, and the hosts behind a bad uplink, are Suspects.
	Hosts    []string `json:"hosts"`
	Suspects []string `json:"suspects"`
	Message  string   `json:"message"`
	Evidence []string `json:"evidence,omitempty"`
	Next     string   `json:"next_step,omitempty"`
	// Bytes is the first size past a step.
	Bytes int64 `json:"bytes,omitempty"`
}

// A Fact is a named piece of text.
type Fact struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// A Check is one thing tested, with its outcome.
type Check struct {
	Name    string
	Verdict Verdict
	Detail  string
}

// An OSUCurve is a curve as OSU's counterpart would print it.
type OSUCurve struct {
	Title, Name, Datatype string
	Columns               []string
	Rows                  []OSURow
}

// An OSURow is one size of an OSUCurve. A barrier has no size.
type OSURow struct {
	Bytes   *int64
	Figures []float64
	// Validation is Pass or Fail, or empty where no data was checked.
	Validation string
}

// A Section is one titled part of a report.
type Section struct {
	Title string   `json:"title"`
	Lead  []string `json:"lead,omitempty"`
	Table Table    `json:"-"`
	Heat  *Heatmap `json:"-"`
	// Charts that share a title are drawn as one.
	Charts []Chart  `json:"-"`
	Notes  []string `json:"notes,omitempty"`
	// Figures repeats the numbers in Notes for programs.
	Figures map[string]float64 `json:"figures,omitempty"`
}

// A Table has rows made on demand, since all pairs of a large cluster would not fit in memory as cells.
type Table struct {
	Columns []string
	Rows    iter.Seq[Row]
}

// A Row's cells are strings, ints, int64s, float64s or Sizes. A nil cell is a figure that the samples cannot support.
type Row []any

// NewTable makes a table of rows at hand.
func NewTable(columns []string, rows []Row) Table { return Table{columns, slices.Values(rows)} }

// Cell makes a cell of a figure that may be absent.
func Cell[T int64 | float64](figure *T) any {
	if figure == nil {
		return nil
	}
	return *figure
}

// A Heatmap is a square matrix from rows to columns. NaN marks what was not measured.
type Heatmap struct {
	Title, Unit string
	Labels      []string
	Values      []float32
	// HighIsBad says which end of the scale deserves the eye.
	HighIsBad bool
	// Low and High are the ends of the scale.
	Low, High float32
}

// NewHeatmap makes a matrix with nothing measured.
func NewHeatmap(title, unit string, labels []string, highIsBad bool) *Heatmap {
	values := slices.Repeat([]float32{float32(math.NaN())}, len(labels)*len(labels))
	return &Heatmap{Title: title, Unit: unit, Labels: labels, Values: values, HighIsBad: highIsBad}
}

// At returns a cell.
func (h *Heatmap) At(row, column int) float32 { return h.Values[row*len(h.Labels)+column] }

// Worsen sets a cell to a value, unless it holds a worse one.
func (h *Heatmap) Worsen(row, column int, value float32) {
	if old := h.At(row, column); !math.IsNaN(float64(value)) && (math.IsNaN(float64(old)) || value > old == h.HighIsBad) {
		h.Values[row*len(h.Labels)+column] = value
	}
}

// Shrunk returns a matrix of at most that many rows, each cell being the worst of those that it covers.
func (h *Heatmap) Shrunk(most int) (small *Heatmap, by int) {
	if by = (len(h.Labels) + most - 1) / most; by <= 1 {
		return h, 1
	}
	var labels []string
	for some := range slices.Chunk(h.Labels, by) {
		labels = append(labels, some[0])
	}
	small = NewHeatmap(h.Title, h.Unit, labels, h.HighIsBad)
	small.Low, small.High = h.Low, h.High
	for i, value := range h.Values {
		small.Worsen(i/len(h.Labels)/by, i%len(h.Labels)/by, value)
	}
	return small, by
}

// A Chart is a set of series on shared axes.
type Chart struct {
	Title, XLabel, YLabel string
	// SizeAxis makes x a logarithmic axis of message sizes.
	SizeAxis, LogY bool
	// Rule is a value of y to mark with a line, or 0.
	Rule   float64
	Series []Series
}

// A Series is a line with its spread, or loose marks.
type Series struct {
	Name   string
	Style  SeriesStyle
	Points []ChartPoint
	// Ink, unless zero, numbers its colour, dashes and marks, in place of its position in the chart.
	Ink int
}

// SeriesStyle says how a series is drawn.
type SeriesStyle int

// The styles of series.
const (
	Line SeriesStyle = iota
	Dots
	Bars
	Alarms
)

// A ChartPoint has a spread from Low to High, which may both equal Y.
type ChartPoint struct{ X, Y, Low, High float64 }

// A Size is a message size, which people read as 4K and programs as 4096.
type Size int64

func (s Size) String() string {
	for i, suffix := range []string{"G", "M", "K"} {
		if unit := Size(1) << (30 - 10*i); s >= unit && s%unit == 0 {
			return fmt.Sprintf("%d%s", s/unit, suffix)
		}
	}
	return strconv.FormatInt(int64(s), 10)
}

// Text gives the size for use in a sentence: 8 B, 4 KiB.
func (s Size) Text() string {
	text := s.String()
	if last := len(text) - 1; text[last] > '9' {
		return text[:last] + " " + text[last:] + "iB"
	}
	return text + " B"
}

// Number prints a figure for people: three significant digits, and never an exponent.
func Number(x float64) string {
	if x == 0 || math.IsInf(x, 0) || math.IsNaN(x) {
		return fmt.Sprint(x)
	}
	return strconv.FormatFloat(x, 'f', max(0, 2-int(math.Floor(math.Log10(math.Abs(x))))), 64)
}

// Duration prints microseconds in the unit that suits them.
func Duration(us float64) string {
	switch {
	case us >= 1e6:
		return Number(us/1e6) + " s"
	case us >= 1e3:
		return Number(us/1e3) + " ms"
	}
	return Number(us) + " us"
}
