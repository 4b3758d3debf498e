// Package contrast compares builds or saved results. Its unit of evidence is the
// launch: launches differ far more than the samples within one would suggest.
package contrast

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"commbench/harness/curves"
	"commbench/harness/stats"
	"commbench/results"
	"commbench/results/report"
)

// Alpha is the chance of any false difference in a whole comparison, over all its rows and looks.
const Alpha = 0.02

// A Verdict says how B's time stands to A's.
type Verdict string

// The verdicts.
const (
	Faster       Verdict = "faster"
	Slower       Verdict = "slower"
	Same         Verdict = "same"
	Inconclusive Verdict = "inconclusive"
)

// A Side has, for each of its launches, the times in microseconds.
type Side struct {
	Label    string
	Launches []map[curves.Key]float64
}

// A Row compares two sides at one size, or pooled over the Sizes of a range.
type Row struct {
	curves.ID
	A, B  string
	Sizes []int64
	// Pooled rows follow the rows of their curve.
	Pooled bool
	// TimeA and TimeB are the medians over launches.
	TimeA, TimeB     float64
	Ratio, Low, High float64
	Verdict          Verdict
	// Launches is what the smaller side has, and Needed what would probably settle an inconclusive row.
	Launches, Needed int

	estimate stats.Ratio
}

// Ranges divides sizes as latency, both, and bandwidth govern them. They are fixed, since ranges chosen from the data would flatter it.
var Ranges = []int64{1 << 10, 64 << 10, math.MaxInt64}

// Range returns the index of a size's range.
func Range(bytes int64) int {
	return slices.IndexFunc(Ranges, func(top int64) bool { return bytes <= top })
}

// Compare holds each later side against the first. paired says that their launches ran side by side, in random order.
func Compare(sides []Side, rules results.Comparison, paired bool) (rows []Row) {
	for _, b := range sides[1:] {
		for _, curve := range sizedCurves(sides[0]) {
			rows = append(rows, compareCurve(sides[0], b, curve, paired)...)
		}
	}
	// A range of one size is no test of its own.
	tests := len(slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return r.Pooled && len(r.Sizes) == 1 }))
	alpha := Alpha / float64(tests*max(1, len(rules.Looks)))
	for i := range rows {
		rows[i].judge(alpha, rules.Margin)
	}
	return rows
}

func (r *Row) judge(alpha, margin float64) {
	r.Ratio, r.Launches = r.estimate.Value(), r.estimate.Launches
	switch r.Low, r.High = r.estimate.Interval(alpha); {
	case r.Low >= 1/(1+margin) && r.High <= 1+margin:
		r.Verdict = Same
	case r.Low > 1:
		r.Verdict = Slower
	case r.High < 1:
		r.Verdict = Faster
	default:
		r.Verdict, r.Needed = Inconclusive, r.estimate.Needed(alpha, margin)
	}
}

type sizedCurve struct {
	curves.ID
	sizes []int64
}

func sizedCurves(side Side) (sizedCurves []sizedCurve) {
	sizes := map[curves.ID][]int64{}
	for _, launch := range side.Launches {
		for key := range launch {
			sizes[key.ID] = append(sizes[key.ID], key.Bytes)
		}
	}
	for curve, all := range sizes {
		slices.Sort(all)
		sizedCurves = append(sizedCurves, sizedCurve{curve, slices.Compact(all)})
	}
	slices.SortFunc(sizedCurves, func(a, b sizedCurve) int {
		return cmp.Or(cmp.Compare(a.Kernel, b.Kernel), cmp.Compare(b.Locality, a.Locality), a.PPN-b.PPN, a.Ranks-b.Ranks,
			cmp.Compare(fmt.Sprint(a.Variant), fmt.Sprint(b.Variant)))
	})
	return sizedCurves
}

func compareCurve(a, b Side, curve sizedCurve, paired bool) (rows []Row) {
	row := func(sizes []int64, pooled bool) bool {
		logsA, logsB := a.logs(curve.ID, sizes), b.logs(curve.ID, sizes)
		if logsA == nil || logsB == nil {
			return false
		}
		r := Row{ID: curve.ID, A: a.Label, B: b.Label, Sizes: sizes, Pooled: pooled, TimeA: math.Exp(stats.Median(logsA)), TimeB: math.Exp(stats.Median(logsB))}
		if r.estimate = stats.Unpaired(logsA, logsB); paired {
			r.estimate = stats.Paired(logsA, logsB)
		}
		rows = append(rows, r)
		return true
	}
	shared := make([][]int64, len(Ranges))
	for _, bytes := range curve.sizes {
		if row([]int64{bytes}, false) {
			shared[Range(bytes)] = append(shared[Range(bytes)], bytes)
		}
	}
	for _, sizes := range shared {
		if sizes != nil {
			row(sizes, true)
		}
	}
	return rows
}

// logs returns the mean logarithm of the times at those sizes, for each launch that has them all.
func (s Side) logs(curve curves.ID, sizes []int64) (logs []float64) {
	for _, launch := range s.Launches {
		sum := 0.0
		for _, bytes := range sizes {
			sum += math.Log(launch[curves.Key{ID: curve, Bytes: bytes}])
		}
		if !math.IsInf(sum, 0) && !math.IsNaN(sum) {
			logs = append(logs, sum/float64(len(sizes)))
		}
	}
	return logs
}

// Gate fails if any row is shown to be slower by more than the limit, and passes only if all are shown not to be.
func Gate(rows []Row, limit float64) report.Verdict {
	switch {
	case slices.ContainsFunc(rows, func(r Row) bool { return r.Low > 1+limit }):
		return report.Fail
	case len(rows) == 0 || slices.ContainsFunc(rows, func(r Row) bool { return !(r.High <= 1+limit) }):
		return report.Incomplete
	}
	return report.Pass
}

// Decided reports whether more launches would add no verdict.
func Decided(rows []Row, rules results.Comparison) bool {
	if rules.FailIfSlower != nil {
		return Gate(rows, *rules.FailIfSlower) != report.Incomplete
	}
	return !slices.ContainsFunc(rows, func(r Row) bool { return r.Verdict == Inconclusive })
}
