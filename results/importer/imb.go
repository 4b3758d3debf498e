package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"commbench/kernels/catalog"
	"commbench/results/importer/jobtext"
)

var (
	imbTitle  = regexp.MustCompile(`# ?benchmarking (\S+)`)
	imbBanner = regexp.MustCompile(`^intel ?\(r\) mpi benchmark.*?(\S+) part(.*)`)
	// From its first update of 2019, IMB's size of a reduce-scatter is that of one block.
	imbCountsBlocks = regexp.MustCompile(`benchmarks (2019 update|20[2-9]\d)`)
	imbMemory       = regexp.MustCompile(` -mem_alloc_type (\w+)`)

	imbRanks  = regexp.MustCompile(`^#processes = (\d{1,7})(?: \(threads: (\d{1,6})\))?`)
	imbGroups = regexp.MustCompile(`^\( (\d{1,7}) groups of (\d{1,7}) processes`)
	imbMode   = regexp.MustCompile(`^mode: ([\w-]+)`)
	imbWindow = regexp.MustCompile(`^window_size = (\d{1,6})`)

	imbPersistent = regexp.MustCompile(`^(\w+?)_persist(?:_pure)?$`)
	// imbNonblocking also matches any other title that begins with an i, but none of those is a kernel of ours.
	imbNonblocking = regexp.MustCompile(`^i(\w+?)(?:_pure)?$`)
)

// imbManyPairs is the title of a ping-pong on several pairs at once.
const imbManyPairs = "multi-pingpong"

// imbP2P tells the tables of IMB-P2P from those of IMB-MPI1, which have the same titles.
const imbP2P = "imb-p2p"

// imbNames has the kernels that IMB has under another name than ours.
var imbNames = map[string]*catalog.Kernel{
	"uniband":              catalog.Bandwidth,
	"biband":               catalog.BiBandwidth,
	"reduce_scatter":       catalog.ReduceScatterv,
	"reduce_scatter_block": catalog.ReduceScatter,
	"unidir_put":           catalog.Put,
	"bidir_put":            catalog.Put,
	"unidir_get":           catalog.Get,
	"bidir_get":            catalog.Get,
	"get_accumulate":       catalog.GetAccumulate,
	"fetch_and_op":         catalog.FetchAndOp,
	"compare_and_swap":     catalog.CompareAndSwap,
}

// An imbProgram is what one of IMB's programs says before its first title. It is empty if that was cut off.
type imbProgram struct {
	// part is "mpi-1", "mpi-rma" and so on.
	part         string
	countsBlocks bool
	// memory is empty for the host's own.
	memory string
}

// imbDetails is what IMB says of a run between its title and its columns.
type imbDetails struct {
	imbProgram
	ranks, window int
	// threads is empty except in IMB-MT.
	threads, groups string
	// completion says whether one-sided calls are completed together: aggregate or non-aggregate.
	completion string
}

// take reads a heading that may be of a program's banner.
func (p *imbProgram) take(heading string) {
	if match := imbBanner.FindStringSubmatch(heading); match != nil {
		*p = imbProgram{part: match[1], countsBlocks: imbCountsBlocks.MatchString(heading)}
		if strings.Contains(match[2], "(gpu)") {
			// IMB does not say whose GPU it is.
			p.memory = "device"
		}
	}
	if match := imbMemory.FindStringSubmatch(heading); match != nil {
		p.memory = strings.TrimPrefix(match[1], "cpu")
	}
}

func (d *imbDetails) take(heading string) {
	if match := imbRanks.FindStringSubmatch(heading); match != nil {
		d.ranks = int(jobtext.Number(match[1]))
		d.threads = match[2]
	}
	if match := imbGroups.FindStringSubmatch(heading); match != nil {
		d.groups = match[1]
		d.ranks = int(jobtext.Number(match[2]))
	}
	if match := imbMode.FindStringSubmatch(heading); match != nil {
		d.completion = match[1]
	}
	if match := imbWindow.FindStringSubmatch(heading); match != nil {
		d.window = int(jobtext.Number(match[1]))
	}
}

// table starts a table with all that IMB has said of it.
func (d *imbDetails) table(title string, columns []string) table {
	t := table{tool: imb, title: title, window: d.window}
	name := title
	if d.threads != "" {
		name = strings.TrimSuffix(title, "mt")
	}
	kernel, mode := imbKernel(name)
	t.Kernel = title
	t.ranks = d.ranks
	if kernel != nil {
		t.Kernel = kernel.Name
		t.setOption(modeOption, mode)
	}
	d.describeGroups(&t, columns)
	t.setOption(memoryOption, d.memory)

	switch {
	case d.threads != "":
		d.describeThreads(&t.curve, kernel)
	case slices.Contains(columns, "t[usec]") && slices.Contains(columns, "msg/sec"):
		// Only IMB-P2P has both. It writes each message before sending it, and reads each one that arrives.
		t.tellApart(imbP2P)
	case kernel != nil && kernel.HasWindow():
		d.describeWindow(&t)
	case kernel == catalog.ReduceScatterv && !d.countsBlocks:
		t.tellApart("size perhaps of the whole vector")
	default:
		t.tellApart(d.completion)
	}
	if kernel != nil && kernel.Teams == catalog.OnePair {
		t.ranks = cmp.Or(t.ranks, 2)
	}
	return t
}

// imbKernel returns our kernel for a title, with its mode. The kernel is nil if we have none.
func imbKernel(title string) (kernel *catalog.Kernel, mode string) {
	find := func(name string) *catalog.Kernel { return cmp.Or(imbNames[name], catalog.Find(name)) }
	if match := imbPersistent.FindStringSubmatch(title); match != nil {
		return find(match[1]), "persistent"
	}
	if match := imbNonblocking.FindStringSubmatch(title); match != nil {
		return find(match[1]), "nonblocking"
	}
	return find(title), ""
}

// describeGroups is for IMB's -multi. Its one table for all the groups of a ping-pong is ours on all pairs.
func (d *imbDetails) describeGroups(t *table, columns []string) {
	switch {
	case d.groups == "":
	case t.title == imbManyPairs && !slices.Contains(columns, groupColumn):
		t.Kernel = catalog.PingPong.Name
		t.setOption(pairsOption, "all")
		t.ranks *= int(jobtext.Number(d.groups))
	default:
		t.tellApart(d.groups + " groups at once")
	}
}

// describeThreads is for IMB-MT. Only its ping-pong of several threads on one pair is timed as ours is.
func (d *imbDetails) describeThreads(c *curve, kernel *catalog.Kernel) {
	if d.threads != "1" {
		c.setOption(threadsOption, d.threads)
	}
	if kernel != catalog.PingPong || d.threads == "1" || d.ranks != 2 {
		c.tellApart("imb-mt")
	}
}

// inOurTerms is for IMB-MT, whose size and rate are those of all the threads together.
// Our size is that of one thread's message, and so is the rate of our ping-pong. But that rate is over all pairs.
func (d *imbDetails) inOurTerms(r *row, t *table) {
	threads := max(1, jobtext.Number(d.threads))
	r.bytes /= int64(threads)
	if r.MBPerS != nil && catalog.IsRoundTrip(t.Kernel) {
		*r.MBPerS *= t.pairs() / threads
	}
}

// describeWindow is for IMB-RMA, which completes its calls with flushes, and IMB-EXT, which uses fences.
// Their titles differ only in the case of a letter, if at all, so the banner must tell.
func (d *imbDetails) describeWindow(t *table) {
	switch d.part {
	case "mpi-rma", "rma":
	case "mpi-2":
		t.setOption(syncOption, "fence")
		if t.Kernel == catalog.Accumulate.Name {
			t.tellApart("from all ranks")
		}
	default:
		t.tellApart("unknown sync")
	}

	bothWays := strings.HasPrefix(t.title, "bidir_")
	switch {
	case d.completion == "aggregate" && bothWays:
		t.setOption(measureOption, "bidirectional")
		t.tellApart("aggregate, rate of one direction")
	case d.completion == "aggregate":
		// All the repetitions are in flight at once, where ours has a window.
		t.setOption(measureOption, "bandwidth")
		t.tellApart("aggregate")
	case bothWays:
		t.tellApart("both ways")
	}
	if d.completion == "" {
		t.tellApart("unknown mode")
	}
}
