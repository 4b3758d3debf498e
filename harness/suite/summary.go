package suite

import (
	"cmp"
	"math"
	"slices"

	"commbench/harness/curves"
	"commbench/kernels/catalog"
	"commbench/results"
)

// A line sums up the forms of one kernel on one team. They are in the suite's order, so the plainest is first.
type line []*curves.Curve

// linesOf gathers curves into lines, in the order of the catalog.
func linesOf(all []*curves.Curve) (lines []line) {
	for _, c := range all {
		i := slices.IndexFunc(lines, func(l line) bool { return withoutForm(l[0].ID) == withoutForm(c.ID) })
		if i < 0 {
			i = len(lines)
			lines = append(lines, nil)
		}
		lines[i] = append(lines[i], c)
	}
	slices.SortStableFunc(lines, func(a, b line) int { return Position(a[0].Kernel) - Position(b[0].Kernel) })
	return lines
}

func withoutForm(id curves.ID) curves.ID {
	id.Options = ""
	return id
}

// Position is a kernel's place in the order of the suite.
func Position(kernel string) int { return slices.Index(catalog.All, catalog.Find(kernel)) }

// smallest is the smallest size of the plainest form.
func (l line) smallest() *curves.Size { return l[0].Sizes[0] }

// peak is the size with the highest rate. It comes from the first form that keeps many messages in flight,
// or else from the plainest. The best of all the forms would be the best of the noise too.
func (l line) peak() (peak curves.CurveSize, found bool) {
	isStream := func(c *curves.Curve) bool { return c.Declared.Repetition.Windowed }
	c := l[max(0, slices.IndexFunc(l, isStream))]
	fastest := slices.MaxFunc(c.Sizes, func(a, b *curves.Size) int { return cmp.Compare(a.MBPerS(), b.MBPerS()) })
	return curves.CurveSize{Curve: c, Size: fastest}, c.Declared.TakesSizes() && fastest.MBPerS() > 0
}

// overlapPercent is that of the first form which has one, at its largest size. It is NaN if no form has one.
func (l line) overlapPercent() float64 {
	for _, c := range l {
		if c.Declared.Has(catalog.Overlap) {
			return c.Largest().Value(catalog.Overlap)
		}
	}
	return math.NaN()
}

// A tally says what became of the forms that a suite set out to measure.
type tally struct {
	measured []results.Variant
	// unreached forms have no point, no skip and no fault of their own.
	unreached []results.Variant
}

func tallyOf(run *results.Run, all []*curves.Curve) (t tally) {
	for _, form := range run.Header.Suite {
		switch {
		case slices.ContainsFunc(all, func(c *curves.Curve) bool { return c.Variant == form }):
			t.measured = append(t.measured, form)
		case !isExplained(run, form):
			t.unreached = append(t.unreached, form)
		}
	}
	return t
}

// isExplained reports whether a skip or a fault says why a form has no curve.
func isExplained(run *results.Run, form results.Variant) bool {
	skipsIt := func(skip *results.Skip) bool { return skip.Kernel == form.Kernel && skip.Options == form.Options }
	wasSkipped := func(launch *results.Launch) bool { return slices.ContainsFunc(launch.Skips, skipsIt) }
	isItsFault := func(fault *results.Fault) bool { return fault.Variant == form }
	return slices.ContainsFunc(run.Launches, wasSkipped) || slices.ContainsFunc(run.Faults(), isItsFault)
}
