package importer

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"commbench/results"
)

// netpipe reads both what NetPIPE prints and the file that it saves. Version 3 gives its best trial, with a megabit of 2^20 bits;
// version 5 gives the mean of its trials, in powers of ten.
type netpipe struct {
	*reading
	// latest has the table that each of its forms is filling.
	latest map[string]*table
}

const netpipe3, netpipe5, saved = "NetPIPE 3", "NetPIPE 5", " (saved)"

var (
	printed3 = regexp.MustCompile(`(\d{1,12}) bytes +(\d{1,12}) times --> +([\d.]+) mbps in +([\d.]+) (usec|sec)`)
	printed5 = regexp.MustCompile(`([\d.]+) +([kmg]?)b +(\d{1,12}) times +--> +([\d.]+) +([kmgt]?)bps +in +([\d.]+) +([num]?)secs`)
	failures = regexp.MustCompile(`integrity check failed|times +--> +[1-9]\d* +failures`)
	scales   = map[string]float64{"": 1, "k": 1e3, "m": 1e6, "g": 1e9, "t": 1e12}
	toMicro  = map[string]float64{"n": 1e-3, "u": 1, "m": 1e3, "": 1e6, "usec": 1, "sec": 1e6}
)

func value(word string) float64 {
	x, _ := strconv.ParseFloat(word, 64)
	return x
}

// mebibit is NetPIPE 3's megabit, in millions of bytes.
const mebibit = 1 << 20 / 8e6

// take reports whether a line is NetPIPE's. The rows of another benchmark's table can look like its saved ones.
func (n *netpipe) take(text string, inTable bool) bool {
	switch {
	case strings.Contains(text, "fail") && failures.MatchString(text):
		if len(n.wrong) < mostNotes {
			n.wrong = append(n.wrong, fmt.Sprintf("NetPIPE's integrity check failed, on line %d", n.line))
		}
	case !strings.Contains(text, "-->") || !strings.Contains(text, " times"):
		return n.takeSaved(strings.Fields(text), inTable)
	case printed3.MatchString(text):
		m := printed3.FindStringSubmatch(text)
		n.add(netpipe3, 1, value(m[1]), value(m[4])*toMicro[m[5]], value(m[3])*mebibit)
	case printed5.MatchString(text):
		n.takePrinted5(printed5.FindStringSubmatch(text))
	default:
		n.note("this line of NetPIPE's was not read, since it has no rate and time")
	}
	return true
}

func (n *netpipe) add(tool string, pairs int, bytes, us, mbPerS float64) {
	if !(us > 0 && us < 1e12 && bytes < 1<<48 && mbPerS < 1e12) {
		n.note("this line of NetPIPE's was not read, since its figures cannot be true")
		return
	}
	r := &row{bytes: int64(bytes), Imported: results.Imported{MeanUs: &us}}
	if strings.HasPrefix(tool, netpipe3) {
		r.MeanUs, r.BestUs = nil, &us
	}
	if mbPerS > 0 {
		r.MBPerS = &mbPerS
	}
	into := n.latest[tool]
	if into == nil || into.ranks != 2*pairs || r.bytes <= into.lastSize() {
		into = &table{tool: tool, kernel: "pingpong", ranks: 2 * pairs}
		if pairs > 1 {
			into.mode = fmt.Sprint(pairs, " pairs at once")
		}
		if n.latest == nil {
			n.latest = map[string]*table{}
		}
		n.latest[tool], n.tables = into, append(n.tables, into)
	}
	into.rows = append(into.rows, r)
}

// takeSaved reads the saved file, which has no header. A line is NetPIPE's if its size, rate and time agree.
func (n *netpipe) takeSaved(words []string, inTable bool) bool {
	if len(words) != 3 && len(words) != 5 {
		return false
	}
	bytes, isWhole := whole(words[0])
	if !isWhole || slices.ContainsFunc(words[1:], func(word string) bool { return !decimal.MatchString(word) }) {
		return false
	}
	tool, us, mbPerS, rounding := netpipe3+saved, value(words[2])*1e6, value(words[1])*mebibit, 0.0
	if len(words) == 5 {
		tool, us, mbPerS, rounding = netpipe5+saved, value(words[4]), value(words[1])*125, 0.0625
	}
	// Version 5 gives the rate of all its pairs together, between its lowest and its highest.
	pairs := 1
	if len(words) == 5 && value(words[2]) <= value(words[1]) && value(words[1]) <= value(words[3]) {
		pairs = n.pairsIn(tool, float64(bytes), us, mbPerS)
	}
	agree := bytes > 0 && us > 0 && math.Abs(float64(pairs)*float64(bytes)/us-mbPerS) <= (0.01+0.006/us)*mbPerS+rounding
	// NetPIPE gives a rate three decimals or more, and the others two.
	_, decimals, _ := strings.Cut(words[1], ".")
	switch {
	case inTable && len(decimals) < 3:
		return false
	case agree:
		n.add(tool, pairs, float64(bytes), us, mbPerS)
	case n.latest[tool] != nil:
		n.note("this row was not read, since its size, rate and time do not agree as NetPIPE's do")
	default:
		return false
	}
	return true
}

// pairsIn works out how many pairs a rate is of.
// A small rate has too few digits to say, and goes with the rows before it.
func (n *netpipe) pairsIn(tool string, bytes, us, mbPerS float64) int {
	const tellingMBPerS, mostPairs = 1, 1 << 16
	if into := n.latest[tool]; into != nil && mbPerS < tellingMBPerS && int64(bytes) > into.lastSize() {
		return into.ranks / 2
	}
	if pairs := math.Round(mbPerS * us / bytes); pairs > 1 && pairs <= mostPairs && mbPerS >= tellingMBPerS {
		return int(pairs)
	}
	return 1
}

// takePrinted5 reads version 5's line. From a megabyte up it rounds the size, so that a power of two and its
// perturbations print alike.
func (n *netpipe) takePrinted5(m []string) {
	bytes := math.Round(value(m[1]) * scales[m[2]])
	for _, step := range []float64{1, 1.5} {
		exact := step * math.Exp2(math.Round(math.Log2(bytes/step)))
		if bytes >= 1e6 && math.Abs(exact-bytes) <= scales[m[2]]/2000+3 {
			bytes = exact
		}
	}
	if into := n.latest[netpipe5]; into != nil && int64(bytes) == into.lastSize() && bytes >= 1e6 {
		n.note("this row was not read, since NetPIPE printed its size just as the one before; its saved file has exact sizes")
		return
	}
	us, mbPerS := value(m[6])*toMicro[m[7]], value(m[4])*scales[m[5]]/8e6
	n.add(netpipe5, n.pairsIn(netpipe5, bytes, us, mbPerS), bytes, us, mbPerS)
}

// withoutEchoes keeps one copy of a run whose log has both NetPIPE's printed lines and its saved file.
// A saved table is the copy of the printed one before it that starts at the same size.
func withoutEchoes(tables []*table) []*table {
	type start struct {
		tool  string
		bytes int64
	}
	printed, echoes := map[start][]*table{}, map[*table]bool{}
	for _, t := range tables {
		tool, isSaved := strings.CutSuffix(t.tool, saved)
		t.tool = tool
		key := start{tool, t.rows[0].bytes}
		if last := len(printed[key]) - 1; isSaved && last >= 0 {
			echoes[printed[key][last]] = true
			printed[key] = printed[key][:last]
		} else if !isSaved {
			printed[key] = append(printed[key], t)
		}
	}
	return slices.DeleteFunc(tables, func(t *table) bool { return echoes[t] })
}
