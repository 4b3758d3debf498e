package importer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/importer/jobtext"
)

var (
	// A title is found anywhere in a line, since another writer may have left no newline before it.
	osuTitle       = regexp.MustCompile(`# ?osu (.*?) ?test\b`)
	osuAccelerator = regexp.MustCompile(`-(cuda|rocm|openacc|sycl|managed)\b`)

	// The names of OSU's columns have spaces in them.
	osuColumn = regexp.MustCompile(strings.Join([]string{
		`(?:transmit )?size`,
		`(?:p\d+ tail |avg |min |max )?lat(?:ency)? ?\(us\)`,
		`p\d+ tail bw ?\(mb/s\)`,
		`(?:(?:bi-)?bandwidth ?\()?mb/s\)?`,
		`(?:\w+ comm\.|coll\. init) ?\(us\)`,
		`\S+`,
	}, "|"))

	osuBuffers  = regexp.MustCompile(`^(?:send buffer|rank 0 memory) on (\w+) .*(?:buffer|memory) on (\w+)`)
	osuPairs    = regexp.MustCompile(`^\[ pairs: (\d{1,6}) \](?: \[ window size: (\d{1,6}) \])?`)
	osuDatatype = regexp.MustCompile(`^datatype: (\w+)`)
	osuCreation = regexp.MustCompile(`^window creation: mpi_win_(?:create_)?(\w+)`)
	osuSync     = regexp.MustCompile(`^synchronization: (\S+)`)
	osuThreads  = regexp.MustCompile(`^number of (sender|receiver) threads: (\d{1,6})`)
	osuGrid     = regexp.MustCompile(`^dimensions size =((?: +\d{1,7})+)$`)
	osuInit     = regexp.MustCompile(`^nprocs: (\d{1,7}), +min: (\d{1,9}) ms, +max: (\d{1,9}) ms, +avg: (\d{1,9}) ms`)
)

const (
	// osuThreadsTitle is that of osu_latency_mt, whose number of threads stands before it.
	osuThreadsTitle = "multi-threaded"
	// derivedTypeColumn is there only if OSU sent a derived datatype.
	derivedTypeColumn = "transmit size"
	// captionStart begins the line that commbench adds when it prints in OSU's layout.
	captionStart = "commbench: "
)

// An osuPreface is what OSU says of a run before its title.
type osuPreface struct {
	sendingThreads, receivingThreads int
	// gridRanks is how many ranks a neighbourhood collective has in its grid.
	gridRanks int
}

// osuDetails is what OSU says of a run before its columns.
type osuDetails struct {
	osuPreface
	accelerator string
	// sendsFrom and receivesIn say where the buffers of a pair are: host, device or managed.
	sendsFrom, receivesIn string
	pairs, window         int
	// creation and sync are a one-sided benchmark's, by the names that our options give them.
	creation, sync string
	datatypes      []string
	caption        *results.Caption
}

// plainOSUTitle returns a title without the words that vary with OSU's release and its build.
func plainOSUTitle(title string) string {
	title = osuAccelerator.ReplaceAllString(strings.ToLower(title), "")
	title = strings.TrimPrefix(title, "mpi ")
	title = strings.TrimPrefix(title, "one sided ")
	return strings.TrimSuffix(title, " latency")
}

// osuCurves has the curve that each of OSU's titles stands for. Its ranks are 0 unless it can only be of one pair.
var osuCurves = sync.OnceValue(func() map[string]curve {
	const manyRanks = 4
	curves := map[string]curve{osuThreadsTitle: {Kernel: catalog.PingPong.Name, ranks: 2}}
	for _, variant := range slices.Backward(catalog.OSUForms()) {
		kernel := catalog.Of(variant)
		if kernel.OSU.Title == "" {
			continue
		}
		curves[plainOSUTitle(kernel.OSUTitle(manyRanks))] = curve{Variant: variant}
		if kernel.Teams != catalog.AllRanks && !kernel.HasManyRoundTrips() {
			curves[plainOSUTitle(kernel.OSUTitle(2))] = curve{Variant: variant, ranks: 2}
		}
	}
	return curves
})

// take reads a line that may stand before a title.
func (p *osuPreface) take(text string) {
	if match := osuThreads.FindStringSubmatch(text); match != nil && match[1] == "sender" {
		p.sendingThreads = int(jobtext.Number(match[2]))
	} else if match != nil {
		p.receivingThreads = int(jobtext.Number(match[2]))
	}
	if match := osuGrid.FindStringSubmatch(text); match != nil {
		ranks := 1.0
		for side := range strings.FieldsSeq(match[1]) {
			ranks *= jobtext.Number(side)
		}
		if ranks <= catalog.MaxRanks {
			p.gridRanks = int(ranks)
		}
	}
}

// take reads a heading between the title and the columns.
func (d *osuDetails) take(heading string) {
	if match := osuPairs.FindStringSubmatch(heading); match != nil {
		d.pairs = int(jobtext.Number(match[1]))
		d.window = int(jobtext.Number(match[2]))
	}
	if match := osuBuffers.FindStringSubmatch(heading); match != nil {
		d.sendsFrom, d.receivesIn = match[1], match[2]
	}
	if match := osuDatatype.FindStringSubmatch(heading); match != nil && !slices.Contains(d.datatypes, match[1]) {
		d.datatypes = append(d.datatypes, match[1])
	}
	if match := osuCreation.FindStringSubmatch(heading); match != nil {
		d.creation = match[1]
	}
	if match := osuSync.FindStringSubmatch(heading); match != nil {
		d.sync = catalog.SyncOfOSU(match[1])
	}
}

// readCaption reads what follows captionStart. It returns nil if that is damaged.
func readCaption(text string) *results.Caption {
	var caption results.Caption
	err := json.Unmarshal([]byte(text), &caption)
	if err != nil || caption.Kernel == "" || caption.Ranks < 0 || caption.Ranks > catalog.MaxRanks {
		return nil
	}
	return &caption
}

// table starts a table with all that OSU has said of it.
func (d *osuDetails) table(title string, columns []string) table {
	t := table{tool: osu, title: title, window: d.window}
	if d.caption != nil {
		t.curve = curve{Variant: d.caption.Variant, mode: d.caption.Mode, ranks: d.caption.Ranks}
		t.label = d.caption.Place
		return t
	}

	t.curve = osuCurves()[title]
	t.Kernel = cmp.Or(t.Kernel, title)
	t.ranks = cmp.Or(2*d.pairs, d.gridRanks, t.ranks)
	if len(d.datatypes) > 0 {
		t.label = d.datatypes[len(d.datatypes)-1]
	}
	d.describeMemory(&t.curve)
	if title == osuThreadsTitle {
		d.describeThreads(&t.curve)
	}
	if slices.Contains(columns, derivedTypeColumn) {
		t.tellApart("derived datatype")
	}

	switch kernel := catalog.Find(t.Kernel); {
	case kernel == nil:
	case kernel.HasWindow():
		d.describeWindow(&t.curve)
	case kernel.OSU.WholeVector:
		// OSU does not say how many ranks share the vector, so the size of a block is not known.
		t.tellApart("size of the whole vector")
	case kernel == catalog.Halo:
		// OSU does not say how many neighbours a rank has.
		t.tellApart("unknown neighbours")
	}
	return t
}

func (d *osuDetails) describeMemory(c *curve) {
	if d.sendsFrom == "host" && d.receivesIn == "host" {
		return
	}
	c.setOption(memoryOption, d.accelerator)
	if d.sendsFrom != d.receivesIn || d.sendsFrom == "managed" {
		c.tellApart(d.sendsFrom + " to " + d.receivesIn)
	}
}

func (d *osuDetails) describeThreads(c *curve) {
	switch {
	case d.sendingThreads == 0 || d.receivingThreads == 0:
		c.tellApart("unknown threads")
	case d.sendingThreads == d.receivingThreads && d.sendingThreads > 1:
		c.setOption(threadsOption, fmt.Sprint(d.sendingThreads))
	default:
		c.tellApart(fmt.Sprintf("threads: %d sending and %d receiving", d.sendingThreads, d.receivingThreads))
	}
}

func (d *osuDetails) describeWindow(c *curve) {
	if d.creation != "create" {
		c.setOption(winOption, d.creation)
	}
	if d.sync != "flush" {
		c.setOption(syncOption, d.sync)
	}
	if d.sync == "" {
		c.tellApart("unknown sync")
	}
}

// readInit reads the one line of osu_init, which has whole milliseconds.
func readInit(text string) (r *row, ranks int) {
	match := osuInit.FindStringSubmatch(text)
	if match == nil {
		return nil, 0
	}
	us := func(ms string) *float64 { return new(1e3 * jobtext.Number(ms)) }
	r = &row{MinUs: us(match[2]), MaxUs: us(match[3]), MeanUs: us(match[4])}
	return r, int(jobtext.Number(match[1]))
}

// inOurTerms turns the figures of one of OSU's rows into those that our kernel has under the same names.
func (d *osuDetails) inOurTerms(r *row, t *table) {
	if r.OverallUs != nil {
		// These tails are those of the time with computation, and the mean is that of the call alone.
		r.MedianUs = nil
		r.P99Us = nil
	}
	kernel := catalog.Of(t.Variant)
	if kernel == nil || t.ranks == 0 {
		return
	}
	if kernel.OSU.WholeVector && d.caption != nil {
		r.bytes /= int64(t.ranks)
	}
	if r.medianMBPerS != nil && *r.medianMBPerS > 0 && kernel.Moves(t.ranks) == 1 {
		r.MedianUs = new(float64(r.bytes) / *r.medianMBPerS)
	}
}
