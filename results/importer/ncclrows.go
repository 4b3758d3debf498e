package importer

import (
	"regexp"
	"strconv"

	"commbench/kernels/catalog"
)

// gigabyte is the unit of nccl-tests' rates, in millions of bytes.
const gigabyte = 1e3

// ncclNumber has as many digits as fit its column, so it may have no decimals, or an exponent.
var ncclNumber = regexp.MustCompile(`^\d{1,12}(\.\d{1,12})?(e\+?\d\d)?$`)

var typeName = regexp.MustCompile(`^[a-z]\w*$`)

// ncclTypeBytes has the size of each type of element.
var ncclTypeBytes = map[string]int64{
	"int8": 1, "uint8": 1, "char": 1, "f8e4m3": 1, "f8e5m2": 1,
	"half": 2, "bfloat16": 2,
	"int32": 4, "uint32": 4, "int": 4, "float": 4,
	"int64": 8, "uint64": 8, "double": 8,
}

// isTypeName also takes a type that a later release adds.
func isTypeName(word string) bool { return typeName.MatchString(word) }

// size is that of the whole vector.
func (l ncclLine) size() int64 {
	bytes, _ := whole(l.leading["size"])
	return bytes
}

// blockBytes is our size, since the count is that of one block. It is 0 if the type is not known.
func (l ncclLine) blockBytes() int64 {
	count, _ := whole(l.leading["count"])
	return count * ncclTypeBytes[l.leading["type"]]
}

// blocks is 1 where the vector is not shared out, and otherwise the number of ranks. It is 0 if that is not known.
func (l ncclLine) blocks() int {
	block := l.blockBytes()
	if block == 0 || l.size()%block != 0 || l.size()/block > catalog.MaxRanks {
		return 0
	}
	return int(l.size() / block)
}

// root is -1 for a collective that has none.
func (l ncclLine) root() int {
	root, err := strconv.Atoi(l.leading["root"])
	if err != nil {
		return -1
	}
	return root
}

// program names the program that printed a line, for releases that do not say. Some print the same kind of line.
func (l ncclLine) program() string {
	const unknown = "collective"
	reduces := l.leading["redop"] != "" && l.leading["redop"] != "none"
	hasRoot := l.root() >= 0
	switch {
	case l.blocks() == 0:
		return unknown
	case reduces && hasRoot:
		return "reduce"
	case reduces && l.blocks() > 1:
		return "reduce_scatter"
	case reduces:
		return l.allreduceOrSendrecv(unknown)
	case hasRoot && l.blocks() == 1:
		return "broadcast"
	case hasRoot:
		return "gather or scatter"
	}
	return "all_gather or alltoall"
}

// allreduceOrSendrecv goes by the check of the in-place data, which sendrecv never has.
func (l ncclLine) allreduceOrSendrecv(unknown string) string {
	isChecked := func(cells map[string]string) bool { return cells["#wrong"]+cells["error"] != "n/a" }
	switch {
	case isChecked(l.placements[1]):
		return "all_reduce"
	case isChecked(l.placements[0]):
		return "sendrecv"
	}
	return unknown
}

// ncclRow has the figures of one placement. Its rate is algbw, which is the whole vector over the time.
func ncclRow(cells map[string]string, timeColumn string) *row {
	// A rate that is printed as 0.00 is too low to be known.
	figure := func(name string, unit float64) *float64 {
		if !ncclNumber.MatchString(cells[name]) || number(cells[name]) == 0 {
			return nil
		}
		return new(number(cells[name]) * unit)
	}
	return &row{
		MeanUs:    figure(timeColumn, 1),
		P99Us:     figure("i_p99", 1),
		MBPerS:    figure("algbw", gigabyte),
		BusMBPerS: figure("busbw", gigabyte),
		corrupt:   number(cells["#wrong"]) > 0,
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
