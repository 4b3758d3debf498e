// Package contrast judges a comparison of builds, settings or saved results. It returns values, which package compare
// puts into words. Its unit of evidence is the launch: launches differ far more than the samples within one suggest.
package contrast

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"commbench/harness/curves"
	"commbench/harness/stats"
	"commbench/results"
	"commbench/results/words"
)

// A Verdict says how B's time stands to A's.
type Verdict string

// The verdicts.
const (
	Faster       Verdict = "faster"
	Slower       Verdict = "slower"
	Same         Verdict = "same"
	Inconclusive Verdict = "inconclusive"
)

// A Design estimates a ratio from the logarithms of two sides' times, in a way that suits how they were launched.
type Design func(a, b []float64) stats.Ratio

// The designs.
var (
	// Paired is for sides that were launched in the same rounds, in random order.
	Paired Design = stats.Paired
	// Unpaired is for sides that were measured at different times.
	Unpaired Design = stats.Unpaired
)

// A Row compares two sides at one size, or pooled over the Sizes of a range.
type Row struct {
	curves.ID
	A, B  string
	Sizes []int64
	// Pooled rows follow the other rows of their curve.
	Pooled bool
	// TimeA and TimeB are the medians over launches, in microseconds.
	TimeA, TimeB float64
	// Ratio is B's time over A's, and Low and High bound it.
	Ratio, Low, High float64
	Verdict          Verdict
	// Launches is what the smaller side has, and Needed what would probably settle an inconclusive row.
	Launches, Needed int

	estimate stats.Ratio
}

// IsApplication reports whether the row compares an application's run times, which have no message size.
func (r Row) IsApplication() bool { return r.Kernel == application }

// IsDuplicate reports whether the row pools a range that has one size. It then only repeats the row of that size.
func (r Row) IsDuplicate() bool { return r.Pooled && len(r.Sizes) == 1 }

// HasInterval is false with one launch, which does not show how launches differ.
func (r Row) HasInterval() bool { return !math.IsNaN(r.Low) }

// Compare holds each later side against the first.
func Compare(sides []Side, rules results.Comparison, design Design) []Row {
	return judged(againstFirst(sides, design), rules)
}

// CompareAll holds each side against every earlier one.
func CompareAll(sides []Side, rules results.Comparison, design Design) []Row {
	var rows []Row
	for first := range sides {
		rows = append(rows, againstFirst(sides[first:], design)...)
	}
	return judged(rows, rules)
}

// againstFirst returns rows that are not yet judged.
func againstFirst(sides []Side, design Design) []Row {
	sizes := sides[0].sizesByCurve()
	ids := slices.SortedFunc(maps.Keys(sizes), compareIDs)
	var rows []Row
	for _, b := range sides[1:] {
		pair := sidePair{a: sides[0], b: b, design: design}
		for _, id := range ids {
			rows = append(rows, pair.curveRows(id, words.Distinct(sizes[id]))...)
		}
	}
	return rows
}

// judged gives all the rows of a comparison their verdicts.
// Every row, at every look, is one more chance of a false difference. They all share Alpha evenly.
func judged(rows []Row, rules results.Comparison) []Row {
	tests := len(WithoutDuplicates(rows)) * max(1, len(rules.Looks))
	for i := range rows {
		rows[i].judge(Alpha/float64(tests), rules.Margin)
	}
	return rows
}

// WithoutDuplicates returns the rows that are each a test of their own.
func WithoutDuplicates(rows []Row) []Row {
	return slices.DeleteFunc(slices.Clone(rows), Row.IsDuplicate)
}

// compareIDs gives curves a fixed order, with those within a host before those between hosts.
func compareIDs(a, b curves.ID) int {
	return cmp.Or(
		cmp.Compare(a.Kernel, b.Kernel),
		cmp.Compare(b.Locality, a.Locality),
		slices.Index(results.Distances, a.Further)-slices.Index(results.Distances, b.Further),
		cmp.Compare(a.PPN, b.PPN),
		cmp.Compare(a.Ranks, b.Ranks),
		cmp.Compare(fmt.Sprint(a.Variant), fmt.Sprint(b.Variant)),
		cmp.Compare(a.Mode, b.Mode),
	)
}

// judge sets a row's interval and verdict. A difference that is shown to lie within the margin counts as none.
func (r *Row) judge(alpha, margin float64) {
	r.Low, r.High = r.estimate.Interval(alpha)
	switch {
	case r.Low >= 1/(1+margin) && r.High <= 1+margin:
		r.Verdict = Same
	case r.Low > 1:
		r.Verdict = Slower
	case r.High < 1:
		r.Verdict = Faster
	default:
		r.Verdict = Inconclusive
		r.Needed = r.estimate.Needed(alpha, margin)
	}
}

// A sidePair is the first side and one of the others.
type sidePair struct {
	a, b   Side
	design Design
}

// curveRows has a row for each size that both sides measured, and then one for each range of those sizes.
func (p sidePair) curveRows(id curves.ID, sizes []int64) []Row {
	var rows []Row
	sharedByRange := make([][]int64, len(RangeTops))
	for _, bytes := range sizes {
		if row, isShared := p.row(id, []int64{bytes}); isShared {
			rows = append(rows, row)
			sizeRange := rangeOf(bytes)
			sharedByRange[sizeRange] = append(sharedByRange[sizeRange], bytes)
		}
	}
	for _, shared := range sharedByRange {
		if shared == nil {
			continue
		}
		if row, isShared := p.row(id, shared); isShared {
			row.Pooled = true
			rows = append(rows, row)
		}
	}
	return rows
}

// rangeOf returns the index of a size's range.
func rangeOf(bytes int64) int {
	index, _ := slices.BinarySearch(RangeTops, bytes)
	return index
}

// row makes a row that is not yet judged, if each side has a launch with all those sizes.
func (p sidePair) row(id curves.ID, sizes []int64) (row Row, isShared bool) {
	logsA := p.a.meanLogs(id, sizes)
	logsB := p.b.meanLogs(id, sizes)
	if logsA == nil || logsB == nil {
		return Row{}, false
	}
	estimate := p.design(logsA, logsB)
	return Row{
		ID:       id,
		A:        p.a.Label,
		B:        p.b.Label,
		Sizes:    sizes,
		TimeA:    math.Exp(stats.Median(logsA)),
		TimeB:    math.Exp(stats.Median(logsB)),
		Ratio:    estimate.Value(),
		Launches: estimate.Launches,
		estimate: estimate,
	}, true
}
