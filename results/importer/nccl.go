package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"commbench/kernels/catalog"
)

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
	// leading names the columns that describe a row, and placed those that come once for each placement.
	leading, placed []string
	byKey           map[ncclKey]*repeatingTable
	foundWrongData  bool
}

// An ncclKey tells the tables of one run apart.
type ncclKey struct {
	kernel, datatype, op string
	root                 int
	inPlace              bool
}

// An ncclLine is a row's cells, by the names of their columns.
type ncclLine struct {
	leading map[string]string
	// placements has the cells for out-of-place, and then those for in-place.
	placements [2]map[string]string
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
		return n.takeHeading(singleSpaced(text))
	case strings.HasPrefix(text, "rccl-tests:"):
		n.onROCm = true
		return true
	}
	return n.leading != nil && n.takeRow(strings.Fields(text))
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
		n.lastRank = max(n.lastRank, int(number(match[1])))
		n.lastGroup = max(n.lastGroup, int(number(match[2])))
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
	if n.leading != nil {
		n.endRun()
	}
}

func (n *ncclReader) endRun() {
	if n.started > 0 && len(n.byKey) == 0 {
		n.noteAt(n.started, "this run of nccl-tests has no row that could be read")
	}
	n.ncclRun = ncclRun{}
}

// takeColumns finds the placements by the column of the time, with which each begins.
func (n *ncclReader) takeColumns(columns []string) {
	n.started = cmp.Or(n.started, n.line)
	first := slices.IndexFunc(columns, func(name string) bool { return name == "time" || name == "cputime" })
	if first < 0 {
		return
	}
	width := 1 + slices.Index(columns[first+1:], columns[first])
	if width == 0 {
		return
	}
	n.leading = columns[:first]
	n.placed = columns[first:][:width]
	n.byKey = map[ncclKey]*repeatingTable{}
}

// takeRow reads a line that starts as a row does: with a size, a count and a type.
func (n *ncclReader) takeRow(words []string) bool {
	if len(words) < 3 || !areWhole(words[:2]...) || !isTypeName(words[2]) {
		return false
	}
	line, fits := n.split(words)
	if !fits {
		n.note("this row of nccl-tests was not read, since it does not fit the table's columns")
		return true
	}
	// A vector with less than one block for each rank is rounded down to nothing.
	if line.blockBytes() > 0 || line.size() > 0 {
		n.addLine(line)
	}
	return true
}

// split ignores any words after the placements, such as the time of day.
func (n *ncclReader) split(words []string) (line ncclLine, fits bool) {
	if len(words) < len(n.leading)+2*len(n.placed) {
		return ncclLine{}, false
	}
	cells := func(columns []string) map[string]string {
		byName := map[string]string{}
		for _, name := range columns {
			byName[name] = words[0]
			words = words[1:]
		}
		return byName
	}
	line.leading = cells(n.leading)
	for i := range line.placements {
		line.placements[i] = cells(n.placed)
		for _, name := range []string{n.placed[0], "algbw", "busbw"} {
			if !ncclNumber.MatchString(line.placements[i][name]) {
				return ncclLine{}, false
			}
		}
	}
	return line, true
}

func (n *ncclReader) addLine(line ncclLine) {
	program := cmp.Or(n.program, line.program())
	kernel := ncclKernels[program]
	if line.blockBytes() == 0 {
		kernel = nil
	}
	key := ncclKey{kernel: program, datatype: line.leading["type"], op: line.leading["redop"], root: line.root()}
	for i, cells := range line.placements {
		key.inPlace = i == 1
		into := n.byKey[key]
		if into == nil {
			into = newRepeatingTable(n.table(key, kernel, line))
			n.byKey[key] = into
		}
		r := ncclRow(cells, n.placed[0])
		r.bytes = line.size()
		if kernel != nil {
			r.bytes = line.blockBytes()
			r.MBPerS = ourRate(kernel, into.common.ranks, r)
		}
		n.foundWrongData = n.foundWrongData || r.corrupt
		into.add(r, n.reading)
	}
}

// table starts the table that a line is the first of. The kernel is nil if we have none.
func (n *ncclReader) table(key ncclKey, kernel *catalog.Kernel, line ncclLine) table {
	t := table{tool: nccl, title: key.kernel}
	t.Kernel = "nccl " + key.kernel
	t.label = strings.TrimSuffix(key.datatype+" "+key.op, " none")
	if n.listsRanks {
		t.ranks = (n.lastRank + 1) / (n.lastGroup + 1)
	}
	if kernel != nil {
		t.Kernel = kernel.Name
		t.Root = max(0, key.root)
		if line.blocks() > 1 {
			t.ranks = line.blocks()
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
	if n.placed[0] == "cputime" {
		t.tellApart("time to enqueue")
	}
	return t
}
