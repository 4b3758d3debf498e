package importer

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// tables reads OSU and IMB. Both print a title, the names of the columns, and rows.
type tables struct {
	tool, kernel, datatype string
	// suffix tells a further datatype of one OSU run from its first.
	suffix  string
	ranks   int
	columns []string
	// last is the latest size. Sizes rise, so a line that goes back is something else's.
	last int64
}

const osu, imb = "OSU", "IMB"

var (
	osuTitle  = regexp.MustCompile(`^# ?osu (?:mpi )?(.*?)(?: latency)? ?test\b`)
	imbTitle  = regexp.MustCompile(`^# ?benchmarking (\S+)`)
	osuPairs  = regexp.MustCompile(`^# ?\[ pairs: (\d{1,6}) \]`)
	imbRanks  = regexp.MustCompile(`^# ?#processes = (\d{1,7})`)
	osuType   = regexp.MustCompile(`^# ?datatype: (\w+)`)
	osuColumn = regexp.MustCompile(`size|(?:p\d+ tail |avg |min |max )?lat(?:ency)? ?\(us\)|(?:(?:bi-)?bandwidth ?\()?mb/s\)?|\w+ comm\. ?\(us\)|\S+`)
)

// kernels maps the peers' names to ours. Any other keeps its own; so does OSU's reduce-scatter, whose size is the whole vector's.
var kernels = map[string]string{
	"OSU latency": "pingpong", "OSU bi-directional bandwidth": "bibandwidth", "OSU multiple bandwidth / message rate": "bandwidth",
	"OSU all-to-all personalized exchange": "alltoall", "OSU broadcast": "bcast",
	"IMB uniband": "bandwidth", "IMB biband": "bibandwidth", "IMB reduce_scatter_block": "reduce-scatter",
}

func (t *tables) line(text string) *row {
	if !strings.HasPrefix(text, "#") {
		return t.row(strings.Fields(text))
	}
	begin := func(tool, title string) {
		*t = tables{tool: tool, kernel: cmp.Or(kernels[tool+" "+title], title)}
		if t.kernel == "pingpong" || tool == osu && (title == "bandwidth" || t.kernel == "bibandwidth") {
			t.ranks = 2
		}
	}
	heading := strings.Join(strings.Fields(strings.TrimPrefix(text, "#")), " ")
	if match := osuTitle.FindStringSubmatch(text); match != nil {
		begin(osu, match[1])
	} else if match := imbTitle.FindStringSubmatch(text); match != nil {
		begin(imb, match[1])
	} else if match := osuPairs.FindStringSubmatch(text); match != nil {
		pairs, _ := strconv.Atoi(match[1])
		t.ranks = 2 * pairs
	} else if match := imbRanks.FindStringSubmatch(text); match != nil {
		t.ranks, _ = strconv.Atoi(match[1])
	} else if match := osuType.FindStringSubmatch(text); match != nil {
		if t.datatype = cmp.Or(t.datatype, match[1]); t.datatype != match[1] {
			t.suffix = " of " + match[1]
		}
	} else if t.tool == osu && (strings.HasPrefix(heading, "size ") || strings.HasPrefix(heading, "avg latency")) {
		t.columns, t.last = osuColumn.FindAllString(heading, -1), -1
	} else if t.tool == imb && strings.Contains(text, "#repetitions") {
		t.columns, t.last = strings.Fields(text), -1
	}
	return nil
}

func (t *tables) row(words []string) *row {
	if len(words) == 0 || len(words) != len(t.columns) {
		return nil
	}
	r := &row{tool: t.tool, kernel: t.kernel + t.suffix}
	r.Ranks = t.ranks
	for i, column := range t.columns {
		var target **float64
		n, isWhole := whole(words[i])
		switch {
		case column == "size" || column == "#bytes":
			if r.bytes = n; !isWhole {
				return nil
			}
		case (column == "iterations" || column == "#repetitions") && isWhole:
			r.Samples = &n
		case column == "validation":
			r.corrupt = words[i] == "fail"
		case column == "defects":
			r.corrupt = strings.Trim(words[i], "0.") != ""
		case strings.HasPrefix(column, "min lat") || column == "t_min[usec]":
			target = &r.MinUs
		case strings.HasPrefix(column, "max lat") || column == "t_max[usec]":
			target = &r.MaxUs
		case strings.HasPrefix(column, "avg lat") || strings.HasPrefix(column, "latency") || column == "t_avg[usec]" || column == "t[usec]":
			target = &r.MeanUs
		case strings.Contains(column, "mb/s") || column == "mbytes/sec":
			target = &r.MBPerS
		}
		if value, isFigure := figure(words[i]); target != nil && isFigure {
			*target = &value
		} else if target != nil && words[i] != "nan" {
			return nil
		}
	}
	if r.bytes <= t.last || r.MeanUs == nil && r.MBPerS == nil && !r.corrupt {
		return nil
	}
	t.last = r.bytes
	return r
}

// rescaleIMB converts the rates of old releases, whose megabyte was 2^20 bytes. A ping-pong's time shows which it is.
func rescaleIMB(rows []*row) {
	const mebi = 1.048576
	binary := false
	for _, r := range rows {
		if r.tool == imb && r.kernel == "pingpong" && r.MBPerS != nil && r.MeanUs != nil && *r.MeanUs > 1 && *r.MBPerS > 1 {
			binary = math.Abs(float64(r.bytes) / *r.MeanUs / *r.MBPerS - mebi) < 0.02
		}
	}
	for _, r := range rows {
		if binary && r.tool == imb && r.MBPerS != nil {
			*r.MBPerS *= mebi
		}
	}
}
