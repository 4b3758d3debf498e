package importer

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"commbench/kernels/catalog"
	"commbench/results/importer/jobtext"
)

// A netpipeReader reads both what NetPIPE prints and the file that it saves. Version 3 gives its best trial,
// with a megabit of 2^20 bits. Version 5 gives the mean of its trials, in powers of ten.
type netpipeReader struct {
	*reading
	// latest has the table that each form is filling.
	latest map[netpipeForm]*table
}

// A netpipeForm is one of the layouts of NetPIPE's lines.
type netpipeForm struct {
	tool  string
	saved bool
}

var (
	printed3 = netpipeForm{tool: netpipe3}
	printed5 = netpipeForm{tool: netpipe5}
	saved3   = netpipeForm{tool: netpipe3, saved: true}
	saved5   = netpipeForm{tool: netpipe5, saved: true}
)

// A netpipeLine has the figures of one line, in our units. The rate is that of all its pairs together.
type netpipeLine struct {
	form              netpipeForm
	bytes, us, mbPerS float64
}

const (
	// mebibit is NetPIPE 3's megabit, in millions of bytes.
	mebibit = 1 << 20 / 8e6
	// No true time in microseconds, and no true rate in MB/s, comes near absurdFigure.
	absurdFigure = 1e12
	// A rate under leastTellingRate, in MB/s, has too few digits to say how many pairs it is of.
	leastTellingRate = 1
	// mostPairs is more than any run of NetPIPE has.
	mostPairs = 1 << 16

	// From roundedSizes up, version 5 prints a size with three decimals of its unit. So it can be wrong by
	// sizeRounding of that unit, besides the perturbation that NetPIPE adds to a round size, or takes from it.
	roundedSizes = 1e6
	sizeRounding = 0.0005
	perturbation = 3
)

var (
	printed3Line = regexp.MustCompile(`(\d{1,12}) bytes +\d{1,12} times --> +([\d.]+) mbps in +([\d.]+) (u?)sec`)
	printed5Line = regexp.MustCompile(
		`([\d.]+) +([kmg]?)b +\d{1,12} times +--> +([\d.]+) +([kmgt]?)bps +in +([\d.]+) +([num]?)secs`)
	integrityFailure = regexp.MustCompile(`integrity check failed|times +--> +[1-9]\d* +failures`)

	// multiples has the prefixes of sizes and rates, and microseconds has those of times.
	multiples    = map[string]float64{"": 1, "k": 1e3, "m": 1e6, "g": 1e9, "t": 1e12}
	microseconds = map[string]float64{"n": 1e-3, "u": 1, "m": 1e3, "": 1e6}
)

// take reads a line if it is NetPIPE's, and reports whether it was.
// inOtherTable says that the line stands in a table of another benchmark, whose rows can look like NetPIPE's.
func (n *netpipeReader) take(text string, inOtherTable bool) bool {
	// The searches for plain words spare most lines the slower patterns.
	if strings.Contains(text, "fail") && integrityFailure.MatchString(text) {
		n.noteWrongData("NetPIPE's integrity check failed, on line %d", n.line)
		return true
	}
	if strings.Contains(text, "-->") && strings.Contains(text, " times") {
		n.takePrinted(text)
		return true
	}
	return n.takeSaved(strings.Fields(text), inOtherTable)
}

func (n *netpipeReader) takePrinted(text string) {
	if match := printed3Line.FindStringSubmatch(text); match != nil {
		n.takePrinted3(match)
		return
	}
	if match := printed5Line.FindStringSubmatch(text); match != nil {
		n.takePrinted5(match)
		return
	}
	n.note("this line of NetPIPE's was not read, since it has no rate and time")
}

func (n *netpipeReader) takePrinted3(match []string) {
	size, rate := match[1], match[2]
	time, timePrefix := match[3], match[4]
	line := netpipeLine{
		form:   printed3,
		bytes:  jobtext.Number(size),
		us:     jobtext.Number(time) * microseconds[timePrefix],
		mbPerS: jobtext.Number(rate) * mebibit,
	}
	n.add(line, 1)
}

func (n *netpipeReader) takePrinted5(match []string) {
	size, sizePrefix := match[1], match[2]
	rate, ratePrefix := match[3], match[4]
	time, timePrefix := match[5], match[6]
	line := netpipeLine{
		form:   printed5,
		bytes:  unroundedSize(jobtext.Number(size), multiples[sizePrefix]),
		us:     jobtext.Number(time) * microseconds[timePrefix],
		mbPerS: jobtext.Number(rate) * multiples[ratePrefix] / 8e6,
	}

	latest := n.latest[printed5]
	repeatsSize := latest != nil && int64(line.bytes) == latest.lastSize()
	if repeatsSize && line.bytes >= roundedSizes {
		n.note("this row was not read, since NetPIPE printed its size just as the one before; " +
			"its saved file has exact sizes")
		return
	}
	n.add(line, n.pairsOf(line))
}

// unroundedSize returns the bytes that version 5 printed as a count of some unit.
// Its round sizes are the powers of two, and one and a half times those. Their perturbations print just as they do.
func unroundedSize(count, unit float64) float64 {
	bytes := math.Round(count * unit)
	if bytes < roundedSizes {
		return bytes
	}
	for _, factor := range []float64{1, 1.5} {
		nearest := factor * math.Exp2(math.Round(math.Log2(bytes/factor)))
		if math.Abs(nearest-bytes) <= unit*sizeRounding+perturbation {
			return nearest
		}
	}
	return bytes
}

// pairsOf works out how many pairs ran at once, from how much higher the rate is than the size and the time give.
// A rate with too few digits goes with the rows before it.
func (n *netpipeReader) pairsOf(line netpipeLine) int {
	if line.mbPerS < leastTellingRate {
		latest := n.latest[line.form]
		if latest != nil && int64(line.bytes) > latest.lastSize() {
			return latest.ranks / 2
		}
		return 1
	}
	pairs := math.Round(line.mbPerS * line.us / line.bytes)
	if pairs > 1 && pairs <= mostPairs {
		return int(pairs)
	}
	return 1
}

// add appends a line to its form's table. A size that does not rise, or another number of pairs, starts a new one.
func (n *netpipeReader) add(line netpipeLine, pairs int) {
	if !line.isPossible() {
		n.note("this line of NetPIPE's was not read, since its figures cannot be true")
		return
	}
	r := line.row()
	into := n.latest[line.form]
	if into == nil || into.ranks != 2*pairs || r.bytes <= into.lastSize() {
		into = newNetpipeTable(line.form, pairs)
		n.latest[line.form] = into
		n.tables = append(n.tables, into)
	}
	into.rows = append(into.rows, r)
}

func newNetpipeTable(form netpipeForm, pairs int) *table {
	t := &table{tool: form.tool, Kernel: catalog.PingPong.Name, ranks: 2 * pairs, fromSavedFile: form.saved}
	if pairs > 1 {
		t.mode = fmt.Sprint(pairs, " pairs at once")
	}
	return t
}

func (l netpipeLine) isPossible() bool {
	hasPossibleTime := l.us > 0 && l.us < absurdFigure
	return hasPossibleTime && l.bytes < 1<<jobtext.WholeBits && l.mbPerS < absurdFigure
}

// row keeps the time as it is, since NetPIPE has already halved the round trip.
func (l netpipeLine) row() *row {
	r := &row{bytes: int64(l.bytes)}
	if l.form.tool == netpipe3 {
		r.BestUs = new(l.us)
	} else {
		r.MeanUs = new(l.us)
	}
	if l.mbPerS > 0 {
		r.MBPerS = new(l.mbPerS)
	}
	return r
}
