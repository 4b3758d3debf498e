package contrast

import (
	"math"
	"slices"

	"commbench/harness/curves"
	"commbench/results"
)

// A Standing says which sides lead on one curve.
type Standing struct {
	curves.ID
	// Ranges has an entry for each of RangeTops. It is nil where no two sides share a size of that range.
	Ranges []*Lead
}

// A Lead says which sides are ahead in one range of sizes.
type Lead struct {
	// Sides has the one winner, or else all those that could be the fastest.
	Sides []string
	// Among counts the sides that were compared.
	Among int
	// Factor is how many times as fast a winner is as the next side.
	Factor float64
	// Tied says that several Sides are shown to be the same. Otherwise their order is not known.
	Tied bool
	// HasException says that some size of the range is shown to go against the lead.
	HasException bool
}

// Standings finds the leads of each curve, from the rows of every pair of sides.
// It only reads their verdicts, so it adds no chance of a false difference.
func Standings(rows []Row) []Standing {
	var ids []curves.ID
	rowsOf := map[curves.ID][]Row{}
	for _, row := range rows {
		if rowsOf[row.ID] == nil {
			ids = append(ids, row.ID)
		}
		rowsOf[row.ID] = append(rowsOf[row.ID], row)
	}
	var standings []Standing
	for _, id := range ids {
		standing := Standing{ID: id}
		for sizeRange := range RangeTops {
			isElsewhere := func(row Row) bool { return rangeOf(row.Sizes[0]) != sizeRange }
			standing.Ranges = append(standing.Ranges, leadIn(slices.DeleteFunc(slices.Clone(rowsOf[id]), isElsewhere)))
		}
		standings = append(standings, standing)
	}
	return standings
}

// leadIn judges the rows of one range of one curve.
func leadIn(rows Curve) *Lead {
	pooled := rows.Ranges()
	if len(pooled) == 0 {
		return nil
	}
	sides := sidesIn(pooled)
	lead := &Lead{Sides: contenders(sides, pooled), Among: len(sides), Tied: true, Factor: math.Inf(1)}
	for _, row := range pooled {
		hasA, hasB := slices.Contains(lead.Sides, row.A), slices.Contains(lead.Sides, row.B)
		if hasA && hasB && row.Verdict != Same {
			lead.Tied = false
		}
		if hasA != hasB {
			lead.Factor = min(lead.Factor, max(row.Ratio, 1/row.Ratio))
		}
	}
	lead.HasException = slices.ContainsFunc(rows.Sizes(), func(row Row) bool {
		_, slower := row.order()
		return slices.Contains(lead.Sides, slower)
	})
	return lead
}

func sidesIn(rows []Row) (sides []string) {
	for _, row := range rows {
		for _, side := range []string{row.A, row.B} {
			if !slices.Contains(sides, side) {
				sides = append(sides, side)
			}
		}
	}
	return sides
}

// contenders returns the sides that no other is shown to beat. A winner must itself be shown to beat every other
// side, so those that it does not beat stay beside it.
func contenders(sides []string, rows []Row) []string {
	beats := map[[2]string]bool{}
	isBeaten := map[string]bool{}
	for _, row := range rows {
		faster, slower := row.order()
		beats[[2]string{faster, slower}] = true
		isBeaten[slower] = true
	}
	unbeaten := slices.DeleteFunc(slices.Clone(sides), func(side string) bool { return isBeaten[side] })
	switch len(unbeaten) {
	case 0:
		return sides
	case 1:
		losesToIt := func(side string) bool { return beats[[2]string{unbeaten[0], side}] }
		return slices.DeleteFunc(slices.Clone(sides), losesToIt)
	}
	return unbeaten
}

// order returns the row's sides, the faster first. Both are empty unless a difference is shown.
func (r Row) order() (faster, slower string) {
	switch r.Verdict {
	case Faster:
		return r.B, r.A
	case Slower:
		return r.A, r.B
	}
	return "", ""
}

// Against returns the rows that hold a side against that one.
func Against(first string, rows []Row) []Row {
	return slices.DeleteFunc(slices.Clone(rows), func(row Row) bool { return row.A != first })
}

// Settled finds the forms of a suite that more launches would tell no more of. Without a gate, it is enough
// that their ranges are decided. A form that no two sides have is settled too.
func Settled(rows []Row, rules results.Comparison, suite []results.Variant) map[results.Variant]bool {
	rowsOf := map[results.Variant][]Row{}
	for _, row := range deciding(rows, rules) {
		rowsOf[row.Variant] = append(rowsOf[row.Variant], row)
	}
	settled := map[results.Variant]bool{}
	for _, form := range suite {
		if rowsOf[form] == nil || Decided(rowsOf[form], rules) {
			settled[form] = true
		}
	}
	return settled
}

func deciding(rows []Row, rules results.Comparison) []Row {
	if rules.FailIfSlower != nil {
		return Against(rules.Sides[0], rows)
	}
	return Curve(rows).Ranges()
}

// Lacks returns those of some forms that no launch of the side has.
func (s Side) Lacks(forms []results.Variant) []results.Variant {
	has := map[results.Variant]bool{}
	for _, key := range s.Keys() {
		has[key.Variant] = true
	}
	return slices.DeleteFunc(slices.Clone(forms), func(form results.Variant) bool { return has[form] })
}
