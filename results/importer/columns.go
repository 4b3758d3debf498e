package importer

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"commbench/results/importer/jobtext"
)

// groupColumn says which of IMB's groups of processes a row is of.
const groupColumn = "group"

// A groupRow is a row with the number of its group. That is 0 in a table without groups.
type groupRow struct {
	*row
	group int64
}

// readRow reads a word for each column, and reports whether the words are a row of that table.
func readRow(columns, words []string) (r groupRow, fits bool) {
	if len(words) != len(columns) {
		return groupRow{}, false
	}
	r = groupRow{row: &row{}}
	for i, column := range columns {
		err := r.setCell(column, words[i])
		if err != nil {
			return groupRow{}, false
		}
	}
	// IMB gives the times of a nonblocking call for one rank, the slowest.
	r.OfSlowestRank = slices.Contains(columns, "t_cpu[usec]")
	return r, r.MeanUs != nil || r.MBPerS != nil || r.corrupt
}

var errMisfit = errors.New("the word does not fit its column")

// setCell reads one word. A size, a group, a time or a rate must be readable; any other column may hold anything.
func (r *groupRow) setCell(column, word string) error {
	if figure := r.figure(column); figure != nil {
		return setFigure(figure, word)
	}
	switch column {
	case "size", "#bytes":
		return setWhole(&r.bytes, word)
	case groupColumn:
		return setWhole(&r.group, word)
	case "iterations", "#repetitions":
		if samples, isWhole := jobtext.Whole(word); isWhole {
			r.Samples = &samples
		}
	case "msg/sec":
		if rate, isWhole := jobtext.Whole(word); isWhole {
			r.MessagesPerS = new(float64(rate))
		}
	case "validation":
		r.corrupt = word == "fail" || word == "failed"
	case "defects":
		defects, err := strconv.ParseFloat(word, 64)
		r.corrupt = err == nil && defects != 0
	}
	return nil
}

// setFigure leaves a figure absent where the benchmark itself had none.
func setFigure(figure **float64, word string) error {
	if word == "nan" {
		return nil
	}
	if !jobtext.IsFigure(word) {
		return errMisfit
	}
	*figure = new(jobtext.Number(word))
	return nil
}

func setWhole(field *int64, word string) error {
	n, isWhole := jobtext.Whole(word)
	if !isWhole {
		return errMisfit
	}
	*field = n
	return nil
}

// figure returns where a column's figure goes, or nil if it is no time or rate that is kept.
// Each case has OSU's names first, and then IMB's.
func (r *row) figure(column string) **float64 {
	startsWith := func(prefix string) bool { return strings.HasPrefix(column, prefix) }
	switch {
	case startsWith("min lat"), startsWith("min comm"), column == "t_min[usec]":
		return &r.MinUs
	case startsWith("max lat"), startsWith("max comm"), column == "t_max[usec]":
		return &r.MaxUs
	case startsWith("avg lat"), startsWith("latency"), column == "t_avg[usec]", column == "t[usec]":
		return &r.MeanUs
	case startsWith("pure comm"), column == "t_pure[usec]":
		return &r.MeanUs
	case column == "overall(us)", column == "t_ovrl[usec]":
		return &r.OverallUs
	case column == "compute(us)", column == "t_cpu[usec]":
		return &r.ComputeUs
	case column == "overlap(%)", column == "overlap[%]":
		return &r.OverlapPercent
	case startsWith("p50 tail lat"):
		return &r.MedianUs
	case startsWith("p99 tail lat"):
		return &r.P99Us
	case startsWith("p50 tail bw"):
		return &r.medianMBPerS
	case strings.Contains(column, " tail "):
		// The higher percentiles of a rate are its best repetitions, where those of a time are the worst.
		return nil
	case strings.Contains(column, "mb/s"), column == "mbytes/sec":
		return &r.MBPerS
	case column == "messages/s":
		return &r.MessagesPerS
	}
	return nil
}

func isKeptFigure(column string) bool { return new(row).figure(column) != nil }
