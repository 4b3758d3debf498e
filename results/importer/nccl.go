package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"commbench/kernels/catalog"
	"commbench/results/importer/jobtext"
	"commbench/results/importer/ncclline"
)

// gigabyte is the unit of nccl-tests' rates, in millions of bytes.
const gigabyte = 1e3

// An ncclReader reads nccl-tests. Each of its rows has the figures of two tables: out-of-place, and then in-place.
type ncclReader struct {
	*reading
	ncclRun
}

// An ncclRun is what one of its programs has printed so far.
type ncclRun struct {
	// program is empty for a release that does not print its name.
	program string
	// started is the line of its settings, or 0 if they have not come yet.
	started int
	onROCm  bool
	// lastRank and lastGroup are the highest numbers in its list of GPUs, which is all that says how many ran.
	listsRanks          bool
	lastRank, lastGroup int
	// layout is nil until the columns have been read.
	layout         *ncclline.Layout
	byKey          map[ncclKey]*repeatingTable
	foundWrongData bool
}

// An ncclKey tells the tables of one run apart.
type ncclKey struct {
	kernel, datatype, op string
	root                 int
	inPlace              bool
}

var (
	ncclProgram     = regexp.MustCompile(`# collective test starting: (?:\S*/)?(\w+?)(?:_perf\S*)?$`)
	ncclRank        = regexp.MustCompile(`^# rank (\d{1,6}) (?:group (\d{1,6}) )?pid `)
	ncclOutOfBounds = regexp.MustCompile(`^# out of bounds values : [1-9]`)
)

// ncclKernels has our kernel for each program. Its alltoallv and its hypercube have none.
var ncclKernels = map[string]*catalog.Kernel{
	"all_reduce":     catalog.Allreduce,
	"all_gather":     catalog.Allgather,
	"alltoall":       catalog.Alltoall,
	"broadcast":      catalog.Bcast,
	"gather":         catalog.Gather,
	"reduce":         catalog.Reduce,
	"reduce_scatter": catalog.ReduceScatter,
	"scatter":        catalog.Scatter,
	"sendrecv":       catalog.Sendrecv,
}

// take reads a line if it is one of nccl-tests', and reports whether it was.
func (n *ncclReader) take(text string) bool {
	switch {
	case strings.Contains(text, "#"):
		return n.takeHeading(jobtext.SingleSpaced(text))
	case strings.HasPrefix(text, "rccl-tests:"):
		n.onROCm = true
		return true
	}
	return n.layout != nil && n.takeRow(strings.Fields(text))
}

func (n *ncclReader) takeHeading(text string) bool {
	if match := ncclProgram.FindStringSubmatch(text); match != nil {
		n.endRun()
		n.program = match[1]
		return true
	}
	if match := ncclRank.FindStringSubmatch(text); match != nil {
		n.endTable()
		n.listsRanks = true
		n.lastRank = max(n.lastRank, int(jobtext.Number(match[1])))
		n.lastGroup = max(n.lastGroup, int(jobtext.Number(match[2])))
		return true
	}
	switch {
	case strings.Contains(text, "# nthread "):
		n.endTable()
		n.started = n.line
	case strings.HasPrefix(text, "# size count "):
		n.endTable()
		n.takeColumns(strings.Fields(text)[1:])
	case ncclOutOfBounds.MatchString(text):
		if !n.foundWrongData {
			n.noteWrongData("nccl-tests found values out of bounds, on line %d", n.line)
		}
	default:
		return false
	}
	return true
}

// endTable ends the run if it has had its table, so that what is said next is not taken to be of that run.
func (n *ncclReader) endTable() {
	if n.layout != nil {
		n.endRun()
	}
}

func (n *ncclReader) endRun() {
	if n.started > 0 && len(n.byKey) == 0 {
		n.noteAt(n.started, "this run of nccl-tests has no row that could be read")
	}
	n.ncclRun = ncclRun{}
}

func (n *ncclReader) takeColumns(columns []string) {
	n.started = cmp.Or(n.started, n.line)
	n.layout = ncclline.NewLayout(columns)
	n.byKey = map[ncclKey]*repeatingTable{}
}

// takeRow reads a line if it starts as a row does.
func (n *ncclReader) takeRow(words []string) bool {
	if !ncclline.StartsRow(words) {
		return false
	}
	line, fits := n.layout.Split(words)
	if !fits {
		n.note("this row of nccl-tests was not read, since it does not fit the table's columns")
		return true
	}
	// A vector with less than one block for each rank is rounded down to nothing.
	if line.BlockBytes() > 0 || line.Size() > 0 {
		n.addLine(line)
	}
	return true
}

func (n *ncclReader) addLine(line ncclline.Line) {
	program := cmp.Or(n.program, line.Program())
	kernel := ncclKernels[program]
	if line.BlockBytes() == 0 {
		kernel = nil
	}
	key := ncclKey{kernel: program, datatype: line.Leading["type"], op: line.Leading["redop"], root: line.Root()}
	for i, cells := range line.Placements {
		key.inPlace = i == 1
		into := n.byKey[key]
		if into == nil {
			into = newRepeatingTable(n.table(key, kernel, line))
			n.byKey[key] = into
		}
		r := ncclRow(cells, n.layout.TimeColumn())
		r.bytes = line.Size()
		if kernel != nil {
			r.bytes = line.BlockBytes()
			r.MBPerS = ourRate(kernel, into.common.ranks, r)
		}
		n.foundWrongData = n.foundWrongData || r.corrupt
		into.add(r, n.reading)
	}
}

// table starts the table that a line is the first of. The kernel is nil if we have none.
func (n *ncclReader) table(key ncclKey, kernel *catalog.Kernel, line ncclline.Line) table {
	t := table{tool: nccl, title: key.kernel}
	t.Kernel = "nccl " + key.kernel
	t.label = strings.TrimSuffix(key.datatype+" "+key.op, " none")
	if n.listsRanks {
		t.ranks = (n.lastRank + 1) / (n.lastGroup + 1)
	}
	if kernel != nil {
		t.Kernel = kernel.Name
		t.Root = max(0, key.root)
		if line.Blocks() > 1 {
			t.ranks = line.Blocks()
		}
	} else if key.root > 0 {
		t.tellApart(fmt.Sprint("root ", key.root))
	}

	memory := "cuda"
	if n.onROCm {
		memory = "rocm"
	}
	t.setOption(memoryOption, memory)
	if key.inPlace {
		t.tellApart("in-place")
	}
	if n.lastGroup > 0 {
		t.tellApart(fmt.Sprint(n.lastGroup+1, " groups at once"))
	}
	if n.layout.TimeColumn() == "cputime" {
		t.tellApart("time to enqueue")
	}
	return t
}

// ncclRow has the figures of one placement. Its rate is algbw, which is the whole vector over the time.
func ncclRow(cells map[string]string, timeColumn string) *row {
	// A rate that is printed as 0.00 is too low to be known.
	figure := func(name string, unit float64) *float64 {
		if !ncclline.IsNumber(cells[name]) || jobtext.Number(cells[name]) == 0 {
			return nil
		}
		return new(jobtext.Number(cells[name]) * unit)
	}
	return &row{
		MeanUs:    figure(timeColumn, 1),
		P99Us:     figure("i_p99", 1),
		MBPerS:    figure("algbw", gigabyte),
		BusMBPerS: figure("busbw", gigabyte),
		corrupt:   jobtext.Number(cells["#wrong"]) > 0,
	}
}

// ourRate is the rate as our kernel counts it, or nil if the ranks or the time are not known.
func ourRate(kernel *catalog.Kernel, ranks int, r *row) *float64 {
	messages := kernel.Moves(ranks)
	if messages <= 0 || r.MeanUs == nil {
		return nil
	}
	return new(float64(r.bytes) * float64(messages) / *r.MeanUs)
}
