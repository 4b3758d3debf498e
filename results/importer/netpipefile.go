package importer

import (
	"math"
	"slices"
	"strings"

	"commbench/results/importer/jobtext"
)

const (
	// Version 3 saves bytes, Mbit/s and seconds.
	// Version 5 saves bytes, then the mean, lowest and highest Gbit/s, and then microseconds.
	saved3Columns = 3
	saved5Columns = 5
	// gigabit is in millions of bytes.
	gigabit = 125
	// NetPIPE gives a rate at least rateDecimals, and OSU and IMB give two.
	rateDecimals = 3

	// A saved rate agrees with its size and time to within rateTolerance of itself, besides their rounding.
	// Times are rounded to a hundredth of a microsecond, and version 5's rates to a thousandth of a gigabit.
	rateTolerance      = 0.01
	timeRoundingUs     = 0.006
	saved5RateRounding = 0.0005 * gigabit
)

// takeSaved reads a line of the file that NetPIPE saves, and reports whether it was one.
// That file has no header, so a line counts as NetPIPE's if its size, rate and time agree.
func (n *netpipeReader) takeSaved(words []string, inOtherTable bool) bool {
	if !hasSavedLayout(words) {
		return false
	}
	_, decimals, _ := strings.Cut(words[1], ".")
	if inOtherTable && len(decimals) < rateDecimals {
		return false
	}

	line, pairs := n.readSaved(words)
	switch {
	case line.agreesWith(pairs):
		n.add(line, pairs)
	case n.latest[line.form] != nil:
		n.note("this row was not read, since its size, rate and time do not agree as NetPIPE's do")
	default:
		return false
	}
	return true
}

// hasSavedLayout reports whether words are a size and then figures, as many as either version saves.
func hasSavedLayout(words []string) bool {
	if len(words) != saved3Columns && len(words) != saved5Columns {
		return false
	}
	_, startsWithSize := jobtext.Whole(words[0])
	isNoFigure := func(word string) bool { return !jobtext.IsFigure(word) }
	return startsWithSize && !slices.ContainsFunc(words[1:], isNoFigure)
}

func (n *netpipeReader) readSaved(words []string) (line netpipeLine, pairs int) {
	bytes, rate := jobtext.Number(words[0]), jobtext.Number(words[1])
	if len(words) == saved3Columns {
		seconds := jobtext.Number(words[2])
		return netpipeLine{form: saved3, bytes: bytes, us: seconds * 1e6, mbPerS: rate * mebibit}, 1
	}

	line = netpipeLine{form: saved5, bytes: bytes, us: jobtext.Number(words[4]), mbPerS: rate * gigabit}
	// Many lines of five numbers would agree with some number of pairs. NetPIPE's also have their rates in order.
	lowest, highest := jobtext.Number(words[2]), jobtext.Number(words[3])
	if lowest <= rate && rate <= highest {
		return line, n.pairsOf(line)
	}
	return line, 1
}

// agreesWith reports whether the line's rate is what that many pairs give at its size and time.
func (l netpipeLine) agreesWith(pairs int) bool {
	if l.bytes <= 0 || l.us <= 0 {
		return false
	}
	tolerance := (rateTolerance + timeRoundingUs/l.us) * l.mbPerS
	if l.form == saved5 {
		tolerance += saved5RateRounding
	}
	expected := float64(pairs) * l.bytes / l.us
	return math.Abs(expected-l.mbPerS) <= tolerance
}

// withoutPrintedCopies keeps only the saved table of a run whose log also has NetPIPE's printed lines.
// The printed copy is the latest table before the saved one that starts at the same size.
func withoutPrintedCopies(tables []*table) []*table {
	type start struct {
		tool  string
		bytes int64
	}
	printed := map[start][]*table{}
	isCopy := map[*table]bool{}
	for _, t := range tables {
		key := start{tool: t.tool, bytes: t.rows[0].bytes}
		earlier := printed[key]
		switch {
		case !t.fromSavedFile:
			printed[key] = append(earlier, t)
		case len(earlier) > 0:
			last := len(earlier) - 1
			isCopy[earlier[last]] = true
			printed[key] = earlier[:last]
		}
	}
	return slices.DeleteFunc(tables, func(t *table) bool { return isCopy[t] })
}
