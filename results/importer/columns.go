package importer

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

// field returns where a column's figure goes, or nil if it is no time or rate that is kept.
func (r *row) field(column string) **float64 {
	switch {
	case strings.HasPrefix(column, "min lat") || column == "t_min[usec]":
		return &r.MinUs
	case strings.HasPrefix(column, "max lat") || column == "t_max[usec]":
		return &r.MaxUs
	case strings.HasPrefix(column, "avg lat") || strings.HasPrefix(column, "latency"):
		return &r.MeanUs
	case column == "t_avg[usec]" || column == "t[usec]":
		return &r.MeanUs
	case strings.HasPrefix(column, "p50 tail"):
		return &r.MedianUs
	case strings.HasPrefix(column, "p99 tail"):
		return &r.P99Us
	case strings.Contains(column, "mb/s") || column == "mbytes/sec":
		return &r.MBPerS
	case column == "messages/s":
		return &r.MessagesPerS
	}
	return nil
}

// readRow reads a word for each column, and returns the group of processes that the row is of.
func readRow(columns, words []string) (r *row, group int64, sound bool) {
	r = &row{}
	for i, column := range columns {
		n, isWhole := whole(words[i])
		value, isFigure := figure(words[i])
		switch field := r.field(column); {
		case field != nil && isFigure:
			*field = &value
		case field != nil && words[i] != "nan":
			return nil, 0, false
		case (column == "size" || column == "#bytes" || column == "group") && !isWhole:
			return nil, 0, false
		case column == "size" || column == "#bytes":
			r.bytes = n
		case column == "group":
			group = n
		case (column == "iterations" || column == "#repetitions") && isWhole:
			r.Samples = &n
		case column == "msg/sec" && isWhole:
			r.MessagesPerS = new(float64(n))
		case column == "validation":
			r.corrupt = words[i] == "fail"
		case column == "defects":
			defects, err := strconv.ParseFloat(words[i], 64)
			r.corrupt = err == nil && defects != 0
		}
	}
	return r, group, r.MeanUs != nil || r.MBPerS != nil || r.corrupt
}

// imbMessages is how many messages IMB's rate counts in the time of one repetition.
var imbMessages = map[string]float64{
	"pingpong": 1, "pingping": 1, "sendrecv": 2, "exchange": 4,
	"unidir_put": 1, "unidir_get": 1, "bidir_put": 1, "bidir_get": 1,
}

const mebi = 1.048576

// rescaleIMB converts the rates of old releases, whose megabyte was 2^20 bytes.
// A table's times show which it is. One that cannot show it goes with the nearest before it that can, or else after.
func rescaleIMB(tables []*table) {
	unit, units := 0.0, make([]float64, len(tables))
	for i, t := range tables {
		units[i] = imbUnit(t)
		unit = cmp.Or(unit, units[i])
	}
	for i, t := range tables {
		unit = cmp.Or(units[i], unit)
		for _, r := range t.rows {
			if t.tool == imb && unit == mebi && r.MBPerS != nil {
				*r.MBPerS *= mebi
			}
		}
	}
}

// imbUnit returns a table's megabyte in millions of bytes, or 0 if its figures are too coarse to say.
func imbUnit(t *table) (unit float64) {
	const tolerance = 0.02
	messages := imbMessages[strings.TrimPrefix(t.kernel, "multi-")]
	for _, r := range t.rows {
		us := cmp.Or(r.MaxUs, r.MeanUs)
		if t.tool != imb || us == nil || r.MBPerS == nil || *us <= 1 || *r.MBPerS <= 1 {
			continue
		}
		for _, candidate := range []float64{1, mebi} {
			if math.Abs(messages*float64(r.bytes) / *us / *r.MBPerS - candidate) < tolerance {
				unit = candidate
			}
		}
	}
	return unit
}
