package importer

import (
	"commbench/kernels/catalog"
	"commbench/results"
)

// The options of our kernels that the benchmarks' tables can have.
const (
	modeOption      = "mode"
	measureOption   = "measure"
	syncOption      = "sync"
	winOption       = "win"
	memoryOption    = "memory"
	threadsOption   = "threads"
	pairsOption     = "pairs"
	transportOption = "transport"
)

// A table is one run of one benchmark.
type table struct {
	tool string
	// title is the tool's name for the table, in lower case.
	title string
	curve
	// label tells it from the other tables of its curve, and matters only if one of those has another label.
	label  string
	window int
	// fromSavedFile is set where the rows are from the file that NetPIPE saves, and not from what it prints.
	fromSavedFile bool
	rows          []*row
}

// A curve is what tables must share to count as launches of one set-up.
type curve struct {
	// Variant has our kernel and its options. A table that matches no kernel of ours has its title for a name.
	results.Variant
	// mode says how the table differs from that variant of ours.
	mode  string
	ranks int
}

// A row is one size of a table.
type row struct {
	bytes int64
	results.Imported
	// medianMBPerS is OSU's median rate, which stands for a median time.
	medianMBPerS *float64
	corrupt      bool
}

func (t *table) lastRow() *row { return t.rows[len(t.rows)-1] }

// lastSize is -1 in an empty table, so that any size can follow it.
func (t *table) lastSize() int64 {
	if len(t.rows) == 0 {
		return -1
	}
	return t.lastRow().bytes
}

// tellApart adds to the words that keep the curve from being taken for another.
func (c *curve) tellApart(phrase string) {
	if c.mode != "" && phrase != "" {
		c.mode += ", "
	}
	c.mode += phrase
}

// setOption gives the curve an option, even at a value that commbench cannot run. An empty value is the default.
// Where the kernel lacks the option, the curve is told apart in words.
func (c *curve) setOption(name, value string) {
	kernel := catalog.Find(c.Kernel)
	switch {
	case value == "":
	case kernel != nil && kernel.HasOption(name):
		c.Options = c.Options.With(name, value)
	default:
		c.tellApart(value + " " + name)
	}
}

// tellLabelsApart keeps the tables of one curve apart if their labels differ.
func tellLabelsApart(tables []*table) {
	firstLabel := map[curve]string{}
	differs := map[curve]bool{}
	for _, t := range tables {
		if first, isKnown := firstLabel[t.curve]; !isKnown {
			firstLabel[t.curve] = t.label
		} else if t.label != first {
			differs[t.curve] = true
		}
	}
	for _, t := range tables {
		if differs[t.curve] {
			t.tellApart(t.label)
		}
	}
}

// A repeatingTable is one whose sizes may come again under the same title. Each time counts as a further run.
type repeatingTable struct {
	common table
	runs   []*table
	// seen counts the rows of each size.
	seen map[int64]int
}

func newRepeatingTable(common table) *repeatingTable {
	return &repeatingTable{common: common, seen: map[int64]int{}}
}

// add puts a row in the first run that lacks its size.
func (t *repeatingTable) add(r *row, found *reading) {
	run := t.seen[r.bytes]
	t.seen[r.bytes]++
	if run == len(t.runs) {
		t.runs = append(t.runs, new(t.common))
		found.tables = append(found.tables, t.runs[run])
	}
	t.runs[run].rows = append(t.runs[run].rows, r)
}
