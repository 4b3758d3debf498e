package importer

import (
	"cmp"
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
	// last is the latest size that version 5 printed.
	last int64
}

const netpipe3, netpipe5, saved = "NetPIPE 3", "NetPIPE 5", " (saved)"

var (
	printed3 = regexp.MustCompile(`(\d{1,12}) bytes +(\d{1,12}) times --> +([\d.]+) mbps in +([\d.]+) (usec|sec)`)
	printed5 = regexp.MustCompile(`([\d.]+) +([kmg]?)b +(\d{1,12}) times +--> +([\d.]+) +([kmgt]?)bps +in +([\d.]+) +([num]?)secs`)
	scales   = map[string]float64{"": 1, "k": 1e3, "m": 1e6, "g": 1e9, "t": 1e12}
	toMicro  = map[string]float64{"n": 1e-3, "u": 1, "m": 1e3, "": 1e6, "usec": 1, "sec": 1e6}
)

func value(word string) float64 {
	x, _ := strconv.ParseFloat(word, 64)
	return x
}

func trip(tool string, bytes, us, mbPerS float64) *row {
	if !(us > 0 && us < 1e12 && bytes < 1<<48 && mbPerS < 1e12) {
		return nil
	}
	r := &row{tool: tool, kernel: "pingpong", bytes: int64(bytes), Imported: results.Imported{Ranks: 2, MeanUs: &us}}
	if strings.HasPrefix(tool, netpipe3) {
		r.MeanUs, r.BestUs = nil, &us
	}
	if mbPerS > 0 {
		r.MBPerS = &mbPerS
	}
	return r
}

func (n *netpipe) line(text string) *row {
	const mebibit = 1 << 20 / 8e6
	if strings.Contains(text, "-->") {
		if m := printed3.FindStringSubmatch(text); m != nil {
			return trip(netpipe3, value(m[1]), value(m[4])*toMicro[m[5]], value(m[3])*mebibit)
		}
		if m := printed5.FindStringSubmatch(text); m != nil {
			return n.printed(m)
		}
	}
	words := strings.Fields(text)
	if len(words) != 3 && len(words) != 5 {
		return nil
	}
	bytes, isWhole := whole(words[0])
	if !isWhole || slices.ContainsFunc(words[1:], func(word string) bool { return !decimal.MatchString(word) }) {
		return nil
	}
	// The saved file has no header. A line is NetPIPE's if its size, rate and time agree, to within their rounding.
	r, slack := trip(netpipe3+saved, float64(bytes), value(words[2])*1e6, value(words[1])*mebibit), 0.0
	if len(words) == 5 {
		r, slack = trip(netpipe5+saved, float64(bytes), value(words[4]), value(words[1])*125), 0.0625
	}
	if r == nil || bytes == 0 {
		return nil
	}
	us, mbPerS := *cmp.Or(r.MeanUs, r.BestUs), *cmp.Or(r.MBPerS, new(0.0))
	if math.Abs(float64(bytes)/us-mbPerS) > (0.01+0.006/us)*mbPerS+slack {
		return nil
	}
	return r
}

// printed reads version 5's line. From a megabyte up it rounds the size, so that a power of two and its perturbations print alike.
func (n *netpipe) printed(m []string) *row {
	bytes := math.Round(value(m[1]) * scales[m[2]])
	for _, step := range []float64{1, 1.5} {
		if exact := step * math.Exp2(math.Round(math.Log2(bytes/step))); bytes >= 1e6 && math.Abs(exact-bytes) <= scales[m[2]]/2000+3 {
			bytes = exact
		}
	}
	if int64(bytes) == n.last && bytes >= 1e6 {
		return nil
	}
	n.last = int64(bytes)
	return trip(netpipe5, bytes, value(m[6])*toMicro[m[7]], value(m[4])*scales[m[5]]/8e6)
}

// withoutEchoes keeps one copy of a run whose log has both NetPIPE's printed lines and its saved file.
func withoutEchoes(rows []*row) []*row {
	tools := map[string]bool{}
	for _, r := range rows {
		tools[r.tool] = true
	}
	rows = slices.DeleteFunc(rows, func(r *row) bool { return tools[r.tool+saved] })
	for _, r := range rows {
		r.tool = strings.TrimSuffix(r.tool, saved)
	}
	return rows
}
