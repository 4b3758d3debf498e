// Package ncclline cuts a row of nccl-tests into its cells, and says what they show of the run that printed it.
package ncclline

import (
	"regexp"
	"slices"
	"strconv"

	"commbench/kernels/catalog"
	"commbench/results/importer/jobtext"
)

// numberForm has as many digits as fit its column, so it may have no decimals, or an exponent.
var numberForm = regexp.MustCompile(`^\d{1,12}(\.\d{1,12})?(e\+?\d\d)?$`)

var typeName = regexp.MustCompile(`^[a-z]\w*$`)

// typeBytes has the size of each type of element.
var typeBytes = map[string]int64{
	"int8": 1, "uint8": 1, "char": 1, "f8e4m3": 1, "f8e5m2": 1,
	"half": 2, "bfloat16": 2,
	"int32": 4, "uint32": 4, "int": 4, "float": 4,
	"int64": 8, "uint64": 8, "double": 8,
}

// A Layout is the columns of a table.
type Layout struct {
	// leading names the columns that describe a row, and placed those that come once for each placement.
	leading, placed []string
}

// A Line is a row's cells, by the names of their columns.
type Line struct {
	Leading map[string]string
	// Placements has the cells for out-of-place, and then those for in-place.
	Placements [2]map[string]string
}

// NewLayout finds the placements by the column of the time, with which each begins. It is nil unless there are two.
func NewLayout(columns []string) *Layout {
	first := slices.IndexFunc(columns, func(name string) bool { return name == "time" || name == "cputime" })
	if first < 0 {
		return nil
	}
	width := 1 + slices.Index(columns[first+1:], columns[first])
	if width == 0 {
		return nil
	}
	return &Layout{leading: columns[:first], placed: columns[first:][:width]}
}

// TimeColumn is "time", or "cputime" where the time is only that to enqueue a call.
func (y *Layout) TimeColumn() string { return y.placed[0] }

// StartsRow reports whether words start with a size, a count and a type, which may be one that a later release adds.
func StartsRow(words []string) bool {
	return len(words) >= 3 && jobtext.AreWhole(words[:2]...) && typeName.MatchString(words[2])
}

// IsNumber reports whether a cell holds a time or a rate.
func IsNumber(cell string) bool { return numberForm.MatchString(cell) }

// Split ignores any words after the placements, such as the time of day.
func (y *Layout) Split(words []string) (line Line, fits bool) {
	if len(words) < len(y.leading)+2*len(y.placed) {
		return Line{}, false
	}
	cells := func(columns []string) map[string]string {
		byName := map[string]string{}
		for _, name := range columns {
			byName[name] = words[0]
			words = words[1:]
		}
		return byName
	}
	line.Leading = cells(y.leading)
	for i := range line.Placements {
		line.Placements[i] = cells(y.placed)
		for _, name := range []string{y.placed[0], "algbw", "busbw"} {
			if !numberForm.MatchString(line.Placements[i][name]) {
				return Line{}, false
			}
		}
	}
	return line, true
}

// Size is that of the whole vector.
func (l Line) Size() int64 {
	bytes, _ := jobtext.Whole(l.Leading["size"])
	return bytes
}

// BlockBytes is our size, since the count is that of one block. It is 0 if the type is not known.
func (l Line) BlockBytes() int64 {
	count, _ := jobtext.Whole(l.Leading["count"])
	return count * typeBytes[l.Leading["type"]]
}

// Blocks is 1 where the vector is not shared out, and otherwise the number of ranks. It is 0 if that is not known.
func (l Line) Blocks() int {
	block := l.BlockBytes()
	if block == 0 || l.Size()%block != 0 || l.Size()/block > catalog.MaxRanks {
		return 0
	}
	return int(l.Size() / block)
}

// Root is -1 for a collective that has none.
func (l Line) Root() int {
	root, err := strconv.Atoi(l.Leading["root"])
	if err != nil {
		return -1
	}
	return root
}

// Program names the program that printed a line, for releases that do not say. Some print the same kind of line.
func (l Line) Program() string {
	const unknown = "collective"
	reduces := l.Leading["redop"] != "" && l.Leading["redop"] != "none"
	hasRoot := l.Root() >= 0
	switch {
	case l.Blocks() == 0:
		return unknown
	case reduces && hasRoot:
		return "reduce"
	case reduces && l.Blocks() > 1:
		return "reduce_scatter"
	case reduces:
		return l.allreduceOrSendrecv(unknown)
	case hasRoot && l.Blocks() == 1:
		return "broadcast"
	case hasRoot:
		return "gather or scatter"
	}
	return "all_gather or alltoall"
}

// allreduceOrSendrecv goes by the check of the in-place data, which sendrecv never has.
func (l Line) allreduceOrSendrecv(unknown string) string {
	isChecked := func(cells map[string]string) bool { return cells["#wrong"]+cells["error"] != "n/a" }
	switch {
	case isChecked(l.Placements[1]):
		return "all_reduce"
	case isChecked(l.Placements[0]):
		return "sendrecv"
	}
	return unknown
}
