package importer

import (
	"regexp"
	"slices"
	"strings"

	"commbench/kernels/catalog"
	"commbench/results/importer/jobtext"
)

// A perftestReader reads ib_write_bw, ib_send_lat and the others, which use an adapter's verbs without MPI.
type perftestReader struct {
	*reading
	perftestRun
	// usesCUDA is set by a line that comes before the columns. With rdma_cm it comes before the title too.
	usesCUDA bool
}

// A perftestRun is what one of its programs has printed so far.
type perftestRun struct {
	// titleLine is 0 before the first title.
	titleLine int
	common    table
	columns   []string
	table     *repeatingTable
	// described has the phrases that the table has been given, since a client and its server both print theirs.
	described map[string]bool
}

var (
	perftestTitle = regexp.MustCompile(
		`(?:^| )(send|rdma_write|rdma_read|atomic (?:cmp_and_swap|fetch_and_add))(_imm)? ` +
			`(bidirectional )?(post list )?(bw|latency) (multicast )?test$`)
	perftestColumn = regexp.MustCompile(`(?:bw|msgrate|tps|[\d.]+%) [a-z]\S*|\S+`)

	perftestQueuePairs = regexp.MustCompile(`^number of qps : (\d{1,6})`)
	perftestConnection = regexp.MustCompile(`^connection type : (\w+)`)
	perftestDepth      = regexp.MustCompile(`^tx depth : (\d{1,6})`)
	perftestDevice     = regexp.MustCompile(`^dual-port : (on|off) device : (\S+)`)
	perftestMemory     = regexp.MustCompile(`^use (\w+) memory : on`)
)

// perftestMessageRate is the last column, whose figure has sixDecimals unless its line was cut short.
const perftestMessageRate = "msgrate[mpps]"

var sixDecimals = regexp.MustCompile(`\.\d{6}$`)

// perftestKernels has the nearest kernel to each verb.
var perftestKernels = map[string]*catalog.Kernel{
	"send":                 catalog.PingPong,
	"rdma_write":           catalog.Put,
	"rdma_read":            catalog.Get,
	"atomic fetch_and_add": catalog.FetchAndOp,
	"atomic cmp_and_swap":  catalog.CompareAndSwap,
}

// perftestRateUnits has each column of the mean rate, with its unit in MB/s. Its MB was always 2^20 bytes.
var perftestRateUnits = map[string]float64{
	"bw average[mib/sec]": mebibyte,
	"bw average[mb/sec]":  mebibyte,
	"bw average[gb/sec]":  gigabit,
}

// take reads a line if it is one of perftest's, and reports whether it was.
func (p *perftestReader) take(text string) bool {
	// The searches for plain words spare most lines the slower patterns.
	if strings.HasSuffix(text, "test") && !strings.Contains(text, "#") {
		if match := perftestTitle.FindStringSubmatch(jobtext.SingleSpaced(text)); match != nil {
			p.beginRun(match)
			return true
		}
	}
	if strings.HasPrefix(text, "#bytes") && strings.Contains(text, "#iterations") {
		p.takeColumns(jobtext.SingleSpaced(text))
		return true
	}
	switch {
	case text == "initializing cuda":
		p.usesCUDA = true
		return true
	case p.titleLine == 0:
		return false
	case p.columns == nil:
		p.takeDetail(jobtext.SingleSpaced(text))
		return false
	case strings.Contains(text, "#repetitions"):
		// IMB's rows can look just like these.
		p.endRun()
		return false
	}
	return p.takeRow(strings.Fields(text))
}

func (p *perftestReader) beginRun(title []string) {
	verb, measure := title[1], title[5]
	bothWays := title[3] != ""
	if p.columns == nil && p.common.title == title[0] {
		// This is the other end of the same run.
		return
	}
	p.endRun()

	t := table{tool: perftest, title: title[0]}
	t.ranks = 2
	t.Kernel = perftestKernels[verb].Name
	switch {
	case measure == "latency":
	case verb == "send" && bothWays:
		t.Kernel = catalog.BiBandwidth.Name
	case verb == "send":
		t.Kernel = catalog.Bandwidth.Name
	case bothWays:
		t.setOption(measureOption, "bidirectional")
	default:
		t.setOption(measureOption, "bandwidth")
	}
	t.setOption(transportOption, "verbs")
	if title[2] != "" {
		t.tellApart("with immediate data")
	}
	t.tellApart(strings.TrimSpace(title[4]))
	t.tellApart(strings.TrimSpace(title[6]))
	p.perftestRun = perftestRun{titleLine: p.line, common: t, described: map[string]bool{}}
}

func (p *perftestReader) endRun() {
	if p.titleLine > 0 && (p.table == nil || p.table.runs == nil) {
		p.noteAt(p.titleLine, "perftest's table of %s has no row that could be read", p.common.Kernel)
	}
	p.perftestRun = perftestRun{}
}

// takeDetail reads a line between the title and the columns.
func (p *perftestReader) takeDetail(text string) {
	if match := perftestQueuePairs.FindStringSubmatch(text); match != nil && match[1] != "1" {
		p.describe(match[1] + " queue pairs")
	}
	if match := perftestConnection.FindStringSubmatch(text); match != nil && match[1] != "rc" {
		p.describe(match[1])
	}
	if match := perftestDevice.FindStringSubmatch(text); match != nil {
		p.common.label = match[2]
		if match[1] == "on" {
			p.describe("two ports")
		}
	}
	if match := perftestDepth.FindStringSubmatch(text); match != nil && strings.Contains(p.common.title, " bw ") {
		p.common.window = int(jobtext.Number(match[1]))
	}
	if match := perftestMemory.FindStringSubmatch(text); match != nil {
		p.common.setOption(memoryOption, match[1])
	}
}

func (p *perftestReader) describe(phrase string) {
	if !p.described[phrase] && len(p.described) < mostNotes {
		p.described[phrase] = true
		p.common.tellApart(phrase)
	}
}

func (p *perftestReader) takeColumns(text string) {
	columns := perftestColumn.FindAllString(text, -1)
	switch {
	case p.titleLine > 0 && p.columns == nil:
		if p.usesCUDA {
			p.common.setOption(memoryOption, "cuda")
		}
		p.usesCUDA = false
		p.columns = columns
		p.table = newRepeatingTable(p.common)
	case p.titleLine > 0 && p.table.runs == nil && slices.Equal(columns, p.columns):
		// They come again from the other end, and after a histogram.
	default:
		p.endRun()
		p.note("a table of perftest was not read, since its title is missing")
	}
}

// takeRow reads a line that starts as a row does: with a size and a count.
func (p *perftestReader) takeRow(words []string) bool {
	if len(words) < 2 || !jobtext.AreWhole(words[:2]...) {
		return false
	}
	r, fits := perftestRow(p.columns, words)
	if fits {
		p.table.add(r, p.reading)
	} else {
		p.note("this row of perftest was not read, since it does not fit the table's columns")
	}
	return true
}

func perftestRow(columns, words []string) (r *row, fits bool) {
	if len(words) != len(columns) {
		return nil, false
	}
	r = &row{bytes: int64(jobtext.Number(words[0]))}
	for i, column := range columns {
		if column == "#iterations" {
			r.Samples = new(int64(jobtext.Number(words[i])))
		}
		figure, unit := r.perftestFigure(column)
		if figure == nil {
			continue
		}
		if !jobtext.IsFigure(words[i]) || column == perftestMessageRate && !sixDecimals.MatchString(words[i]) {
			return nil, false
		}
		*figure = new(jobtext.Number(words[i]) * unit)
	}
	return r, r.MeanUs != nil || r.MBPerS != nil
}

// perftestFigure returns where a column's figure goes, and its unit in ours. It is nil if the figure is not kept.
func (r *row) perftestFigure(column string) (figure **float64, unit float64) {
	if unit, isRate := perftestRateUnits[column]; isRate {
		return &r.MBPerS, unit
	}
	switch column {
	case perftestMessageRate:
		return &r.MessagesPerS, 1e6
	case "t_typical[usec]":
		return &r.MedianUs, 1
	case "99% percentile[usec]":
		return &r.P99Us, 1
	case "t_min[usec]", "t_max[usec]", "t_avg[usec]":
		return r.figure(column), 1
	}
	return nil, 0
}
